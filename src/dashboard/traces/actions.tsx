import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { download, post } from "../shell/api.js";
import { Problem, submitted, useAction } from "../shell/live.js";
import { Button, short } from "../shell/parts.js";
import { link } from "../shell/route.js";

/** `hasInput` is false for a trace that no run made: a scenario of it must be told what the user asked. */
export function TraceActions({ id, hasInput }: { id: string; hasInput: boolean }): VNode {
  const { error, act } = useAction();
  const [asking, setAsking] = useState(false);
  const save = (format: string, ending: string, input?: string): void =>
    act(() =>
      download("api/export", { id, format, input }, `trace-${short(id)}.${ending}`).then(() => setAsking(false)),
    );
  const saveScenario = (): void => (hasInput ? save("scenario", "yaml") : setAsking(!asking));
  const replay = async (): Promise<void> => {
    const { trace_id } = await post<{ trace_id: string }>(`api/traces/${encodeURIComponent(id)}/replay`, {});
    location.assign(link("replay", { id: trace_id }));
  };
  return (
    <>
      <Button class="primary" onClick={() => act(replay)}>
        Replay
      </Button>
      <Button onClick={() => save("json", "json")}>Export</Button>
      <Button aria-expanded={hasInput ? undefined : asking} onClick={saveScenario}>
        Save as a scenario
      </Button>
      {asking && (
        <form class="card ask" onSubmit={submitted(({ input }) => save("scenario", "yaml", input))}>
          <label class="field wide">
            <span>What did the user ask?</span>
            <input name="input" required />
          </label>
          <button type="submit">Save</button>
        </form>
      )}
      <Problem error={error} />
    </>
  );
}
