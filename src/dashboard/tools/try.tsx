import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Call } from "../../core/trace.js";
import type { ToolsView, ToolView } from "../../server/control/tools.js";
import { CallRow } from "../../views/call.js";
import { useKept } from "../../views/kept.js";
import { post } from "../shell/api.js";
import { Pending, Problem, submitted, useAction, useView } from "../shell/live.js";
import { Choice, short } from "../shell/parts.js";
import { link } from "../shell/route.js";

/** These have settings with no default. */
const EXAMPLES: Partial<Record<string, object>> = {
  latency: { ms: 800 },
  state_change: { effects: [{ insert: "notes", value: { text: "by someone else" } }] },
};

const PHASES = Object.entries({ before: "Before the effect", after: "After the effect" });

function parsed(what: string, text?: string): object {
  try {
    return JSON.parse(text?.trim() || "{}");
  } catch (error) {
    throw new Error(`The ${what} are not JSON: ${(error as Error).message}`);
  }
}

/** What is in the form. A text that is absent is the example. */
interface Draft {
  arguments?: string;
  fault?: string;
  phase?: string;
  settings?: string;
}

function Tried({ id, call }: { id: string; call: Call }): VNode {
  return (
    <div class="tried">
      <ol class="waterfall timeline">
        <CallRow call={call} anchor={id} sought />
      </ol>
      <p class="muted" role="status">
        Recorded as <a href={link("trace", { id })}>trace {short(id)}</a>. Waits and hangs are shown, and not sat out.
      </p>
    </div>
  );
}

/** A call may be megabytes, so after Back it is read from its trace. */
function TriedEarlier({ id }: { id: string }): VNode {
  const { data, error } = useView<Call>("call", { id, seq: 1 }, { once: true });
  return data ? <Tried id={id} call={data} /> : <Pending error={error} />;
}

export function TryCall({ contract, sample, faults }: ToolView & Pick<ToolsView, "faults">): VNode {
  const { tool_name: tool, upstream } = contract;
  const [draft, setDraft] = useKept<Draft>(`draft ${tool}`, {});
  const [triedId, setTriedId] = useKept(`tried ${tool}`, "");
  const [call, setCall] = useState<Call>();
  const [confirmed, setConfirmed] = useState(false);
  const { busy, error, act } = useAction();
  const fault = faults.find(({ name }) => name === draft.fault);
  const example = JSON.stringify(sample, null, 2);
  const {
    arguments: input = example,
    phase = "before",
    settings = JSON.stringify(EXAMPLES[draft.fault ?? ""]) ?? "",
  } = draft;
  const edit = (changes: Draft): void => setDraft({ ...draft, ...changes });

  const send = submitted(() =>
    act(async () => {
      setTriedId("");
      const rule = fault && {
        ...parsed("settings", settings),
        fault: fault.name,
        ...(fault.phase === "either" && { phase }),
      };
      const request = { tool, arguments: parsed("arguments", input), rule, reach_upstream: confirmed };
      // One yes is for one call.
      setConfirmed(false);
      const tried = await post<{ trace_id: string; call: Call }>("api/dashboard/try", request);
      setCall(tried.call);
      setTriedId(tried.trace_id);
    }),
  );
  return (
    <form class="card padded" onSubmit={send}>
      <h3>Try a call</h3>
      <label class="field">
        <span>Arguments</span>
        <textarea
          name="arguments"
          spellcheck={false}
          rows={Math.min(12, example.split("\n").length + 1)}
          value={input}
          onInput={({ currentTarget }) => edit({ arguments: currentTarget.value })}
        />
      </label>
      <div class="filters">
        <Choice
          label="Fault"
          any="None"
          value={draft.fault}
          options={faults.map(({ name }) => name)}
          onChoose={(name) => edit({ fault: name, settings: undefined })}
        />
        {fault?.phase === "either" && (
          <Choice label="When" value={phase} options={PHASES} onChoose={(chosen) => edit({ phase: chosen })} />
        )}
        {fault && fault.settings.length > 0 && (
          <label class="field wide">
            <span>Settings as JSON: {fault.settings.join(", ")}</span>
            <input
              name="settings"
              spellcheck={false}
              autocomplete="off"
              placeholder="{}"
              value={settings}
              onInput={({ currentTarget }) => edit({ settings: currentTarget.value })}
            />
          </label>
        )}
      </div>
      {upstream && (
        <label class="notice doubt">
          <input
            type="checkbox"
            required
            checked={confirmed}
            onChange={({ currentTarget }) => setConfirmed(currentTarget.checked)}
          />{" "}
          <b>This call reaches a real service</b>, <code>{upstream.url ?? upstream.command?.join(" ")}</code>, and what
          it does there is real. Send it anyway.
        </label>
      )}
      <p>
        <button
          type="submit"
          class="primary"
          aria-busy={busy}
          // The reply may come between the two clicks of a double click.
          onClick={(event) => (busy || event.detail > 1) && event.preventDefault()}
        >
          Send the call
        </button>{" "}
        <small role="status">{busy && "Waiting for the answer…"}</small>
      </p>
      <Problem error={error} />
      {triedId && (call ? <Tried id={triedId} call={call} /> : <TriedEarlier id={triedId} />)}
    </form>
  );
}
