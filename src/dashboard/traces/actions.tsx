import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useKept } from "../../views/kept.js";
import { download, post, request, saveFile } from "../shell/api.js";
import { Problem, submitted, useAction } from "../shell/live.js";
import { Button, short } from "../shell/parts.js";
import { link, withQuery } from "../shell/route.js";

/** Without `hasInput`, a scenario of the trace must be told what the user asked. */
export function TraceActions({ id, hasInput }: { id: string; hasInput: boolean }): VNode {
  const { error, act } = useAction();
  const [asking, setAsking] = useKept("asking", false);
  const [input, setInput] = useKept("input", "");
  const [saved, setSaved] = useState<string[]>([]);
  const fileName = `trace-${short(id)}`;
  const saveScenario = async (): Promise<void> => {
    setSaved([]);
    const response = await request(withQuery("api/dashboard/scenario", { id, input }));
    const { text, warnings }: { text: string; warnings: string[] } = await response.json();
    saveFile(text, `${fileName}.yaml`);
    setSaved([`Saved ${fileName}.yaml.`, ...warnings]);
    setAsking(false);
  };
  const replay = async (): Promise<void> => {
    const { trace_id } = await post<{ trace_id: string }>(`api/traces/${encodeURIComponent(id)}/replay`, {});
    location.assign(link("replay", { id: trace_id }));
  };
  return (
    <>
      <Button class="primary" onClick={() => act(replay)}>
        Replay
      </Button>
      <Button onClick={() => act(() => download("api/export", { id }, `${fileName}.json`))}>Export</Button>
      <Button
        aria-expanded={hasInput ? undefined : asking}
        title="Mail addresses and phone numbers are replaced in it"
        onClick={() => (hasInput ? act(saveScenario) : setAsking(!asking))}
      >
        Save as a scenario
      </Button>
      {asking && (
        <form class="card ask" onSubmit={submitted(() => act(saveScenario))}>
          <label class="field wide">
            <span>What did the user ask?</span>
            <input name="input" required value={input} onInput={({ currentTarget }) => setInput(currentTarget.value)} />
          </label>
          <button type="submit">Save</button>
        </form>
      )}
      <Problem error={error} />
      <p class={`notice ${saved.length > 1 ? "doubt" : "good"}`} role="status">
        {saved.length > 0 && saved.join(" ")}
      </p>
    </>
  );
}
