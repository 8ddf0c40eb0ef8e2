import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Call } from "../../core/trace.js";
import type { ToolsView, ToolView } from "../../server/control/tools.js";
import { CallRow } from "../../views/call.js";
import { post } from "../shell/api.js";
import { Problem, submitted, useAction } from "../shell/live.js";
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

export function TryCall({ contract, sample, faults }: ToolView & Pick<ToolsView, "faults">): VNode {
  const [faultName, setFaultName] = useState("");
  const [phase, setPhase] = useState("before");
  const [tried, setTried] = useState<{ trace_id: string; call: Call }>();
  const { busy, error, act } = useAction();
  const { tool_name: tool, upstream } = contract;
  const fault = faults.find(({ name }) => name === faultName);
  const faultNames = faults.map(({ name }) => name);
  const example = JSON.stringify(sample, null, 2);

  const send = submitted((fields) =>
    act(async () => {
      const rule = fault && {
        ...parsed("settings", fields.settings),
        fault: fault.name,
        ...(fault.phase === "either" && { phase }),
      };
      const input = parsed("arguments", fields.arguments);
      setTried(await post("api/dashboard/try", { tool, arguments: input, rule, reach_upstream: fields.real === "on" }));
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
          defaultValue={example}
        />
      </label>
      <div class="filters">
        <Choice label="Fault" any="None" value={faultName} options={faultNames} onChoose={setFaultName} />
        {fault?.phase === "either" && <Choice label="When" value={phase} options={PHASES} onChoose={setPhase} />}
        {fault && fault.settings.length > 0 && (
          <label class="field wide" key={fault.name}>
            <span>Settings as JSON: {fault.settings.join(", ")}</span>
            <input
              name="settings"
              spellcheck={false}
              autocomplete="off"
              placeholder="{}"
              defaultValue={JSON.stringify(EXAMPLES[fault.name])}
            />
          </label>
        )}
      </div>
      {upstream && (
        <label class="notice doubt">
          <input type="checkbox" name="real" required /> <b>This call reaches a real service</b>,{" "}
          <code>{upstream.url ?? upstream.command?.join(" ")}</code>, and what it does there is real. Send it anyway.
        </label>
      )}
      <p>
        <button type="submit" class="primary" aria-busy={busy}>
          Send the call
        </button>
      </p>
      <Problem error={error} />
      {tried && (
        <div key={tried.trace_id} class="tried">
          <ol class="waterfall timeline">
            <CallRow call={tried.call} sought />
          </ol>
          <p class="muted" role="status">
            Recorded as <a href={link("trace", { id: tried.trace_id })}>trace {short(tried.trace_id)}</a>. Waits and
            hangs are shown, and not sat out.
          </p>
        </div>
      )}
    </form>
  );
}
