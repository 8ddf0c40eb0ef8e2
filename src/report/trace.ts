import type { Difference } from "../core/replay/verify.js";
import type { Call, Change, Divergence, TraceDocument } from "../core/trace.js";
import { pathText, plural } from "../core/words.js";
import { deliveryWord, storyOf } from "./call.js";
import { columns } from "./columns.js";
import { type Colors, excerpt, safe } from "./terminal.js";

const MAX_VALUE_CHARS = 100;
const SIGNS = { insert: "+", update: "~", delete: "-" };

const shown = (value: unknown): string => excerpt(JSON.stringify(value ?? null), MAX_VALUE_CHARS);

function changeLine({ op, collection, path = [], before, after, by }: Change): string {
  return `${SIGNS[op]} ${safe(pathText([collection, ...path]))} ${shown(op === "delete" ? before : after)}${by ? " (by someone else)" : ""}`;
}

function detailsOf(call: Call): string[] {
  const { delivery } = call;
  const got =
    delivery.kind === "reply" && !call.invalid && !call.sandbox_error
      ? [`← ${excerpt(delivery.body, MAX_VALUE_CHARS) || "(empty)"}`]
      : [];
  return [`→ ${shown(call.arguments)}`, ...got, ...call.changes.map(changeLine)];
}

/** A trace as a timeline: a line for each call, and under it what was sent, what came back and what changed. */
export function timeline(trace: TraceDocument, colors: Colors): string[] {
  const { trace_id, seed, replay_of, started_at, calls, divergence } = trace;
  const faulted = calls.filter(({ faults }) => faults.length > 0).length;
  const facts = [
    started_at,
    `${plural(calls.length, "call")}, ${faulted} with faults`,
    seed !== trace_id && `seed ${safe(seed)}`,
    replay_of && `replay of ${safe(replay_of)}`,
  ];
  const seqWidth = String(calls.at(-1)?.seq ?? "").length;
  const rows = columns(
    calls.map((call) => [
      String(call.seq).padStart(seqWidth + 2),
      colors.dim(`${(call.at_ms / 1000).toFixed(2)}s`),
      colors.bold(excerpt(call.tool, 48)),
      deliveryWord(call, colors),
      storyOf(call, colors),
    ]),
  );
  const indent = " ".repeat(seqWidth + 4);
  return [
    `${colors.bold(`trace ${safe(trace_id)}`)}`,
    colors.dim(facts.filter(Boolean).join(" · ")),
    "",
    ...calls.flatMap((call, index) => [
      rows[index] as string,
      ...detailsOf(call).map((line) => indent + colors.dim(line)),
    ]),
    ...(divergence ? ["", ...divergenceLines(divergence)] : []),
  ];
}

export function divergenceLines({ reworded, new: added, missing, unfired }: Divergence): string[] {
  const row = (kind: string, tool: string, what: string): string[] => [`  ${kind}`, safe(tool), what];
  const rows = [
    ...reworded.map(({ seq, twin_seq, tool }) => row("reworded", tool, `call ${seq}, recorded as call ${twin_seq}`)),
    ...added.map(({ seq, tool }) => row("new", tool, `call ${seq}`)),
    ...missing.map(({ twin_seq, tool }) => row("missing", tool, `recorded call ${twin_seq}`)),
    ...unfired.map(({ twin_seq, tool, fault }) => row("never fired", tool, `${fault} of recorded call ${twin_seq}`)),
  ];
  return rows.length === 0
    ? ["No divergence from the recording."]
    : ["Divergence from the recording:", ...columns(rows)];
}

/** Shows two long texts from just before where they part. */
export function differenceLines({ seq, tool, pointer, recorded, replayed }: Difference): string[] {
  const [left, right] = [JSON.stringify(recorded), JSON.stringify(replayed)];
  let same = 0;
  while (same < left.length && left[same] === right[same]) same++;
  const from = Math.max(0, same - MAX_VALUE_CHARS / 2);
  const part = (text: string): string => `${from > 0 ? "…" : ""}${excerpt(text.slice(from), MAX_VALUE_CHARS)}`;
  if (pointer === "/seq") return [`Call ${replayed} is missing from the recording: the next one is call ${seq}.`];
  return [
    `${seq === null ? "The final state" : `Call ${seq} (${safe(tool ?? "")})`} differs at ${safe(pointer)}`,
    `  recorded  ${part(left)}`,
    `  replayed  ${part(right)}`,
  ];
}
