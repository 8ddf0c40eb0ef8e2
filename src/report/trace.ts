import { isModelCall, logLacks } from "../core/call-kinds.js";
import { whereTheyPart } from "../core/first-difference.js";
import { exactJson } from "../core/long-integers.js";
import type { Difference } from "../core/replay/verify.js";
import type { Call, Change, Divergence, Pairing, TraceDocument } from "../core/trace.js";
import { pathText, plural } from "../core/words.js";
import { isLogged } from "../evidence/archive.js";
import { deliveryWord, storyOf } from "./call.js";
import { columns } from "./columns.js";
import { type Colors, excerpt, safe } from "./terminal.js";

const MAX_VALUE_CHARS = 100;
const NOT_LOGGED = "(not in the log)";
const SIGNS = { insert: "+", update: "~", delete: "-" };

const shown = (value: unknown): string => excerpt(JSON.stringify(value ?? null), MAX_VALUE_CHARS);

function changeLine({ op, collection, path = [], before, after, by }: Change): string {
  return `${SIGNS[op]} ${safe(pathText([collection, ...path]))} ${shown(op === "delete" ? before : after)}${by ? " (by someone else)" : ""}`;
}

function detailsOf(call: Call): string[] {
  const { delivery } = call;
  // A model call is folded into its one line.
  if (isModelCall(call)) return [];
  const isLacking = call.faults.length === 0 && logLacks(call, "output");
  const body = delivery.kind === "reply" && !call.invalid && !call.sandbox_error ? delivery.body : undefined;
  const said = call.logged?.error ?? (isLacking ? NOT_LOGGED : body);
  const got = said === undefined ? [] : [`← ${excerpt(said, MAX_VALUE_CHARS) || "(empty)"}`];
  return [
    `→ ${logLacks(call, "arguments") ? NOT_LOGGED : excerpt(exactJson(call.arguments, call.long_integers), MAX_VALUE_CHARS)}`,
    ...got,
    ...call.changes.map(changeLine),
  ];
}

/** A trace as a timeline: a line for each call, and under it what was sent, what came back and what changed. */
export class TimelineText {
  /** Only what is shown of each call, so that a long trace need not be in memory. */
  private readonly rows: { seq: number; cells: string[]; details: string[] }[] = [];
  private faulted = 0;
  private toModel = 0;

  /** The calls come by `add`, not from `trace`. */
  constructor(
    private readonly trace: TraceDocument,
    private readonly colors: Colors,
  ) {}

  add(call: Call): void {
    const { trace, colors } = this;
    if (call.faults.length > 0) this.faulted++;
    if (isModelCall(call)) this.toModel++;
    const cells = [
      ...(isLogged(trace) && trace.log.timed === false ? [] : [colors.dim(`${(call.at_ms / 1000).toFixed(2)}s`)]),
      (isModelCall(call) ? colors.dim : colors.bold)(excerpt(call.tool, 48)),
      deliveryWord(call, colors),
      storyOf(call, colors),
    ];
    this.rows.push({ seq: call.seq, cells, details: detailsOf(call) });
  }

  get lines(): string[] {
    const { trace, colors, rows, faulted, toModel } = this;
    const { trace_id, seed, replay_of, started_at, divergence } = trace;
    const facts = [
      started_at,
      `${plural(rows.length, "call")}, ${toModel > 0 ? `${toModel} to the model, ` : ""}${faulted} with faults`,
      seed !== trace_id && `seed ${safe(seed)}`,
      replay_of && `replay of ${safe(replay_of)}`,
      isLogged(trace) && `from ${safe(trace.log.file)}`,
      ...Object.entries(trace.keys ?? {}).map((pair) => excerpt(pair.join("="), MAX_VALUE_CHARS)),
    ];
    const seqWidth = String(rows.at(-1)?.seq ?? "").length;
    const heads = columns(rows.map(({ seq, cells }) => [String(seq).padStart(seqWidth + 2), ...cells]));
    const indent = " ".repeat(seqWidth + 4);
    return [
      `${colors.bold(`trace ${safe(trace_id)}`)}`,
      colors.dim(facts.filter(Boolean).join(" · ")),
      "",
      ...rows.flatMap(({ details }, index) => [
        heads[index] as string,
        ...details.map((line) => indent + colors.dim(line)),
      ]),
      ...(divergence ? ["", ...divergenceLines(divergence)] : []),
    ];
  }
}

export function timeline(trace: TraceDocument, colors: Colors): string[] {
  const text = new TimelineText(trace, colors);
  for (const call of trace.calls) text.add(call);
  return text.lines;
}

export function divergenceLines(divergence: Divergence): string[] {
  const { reworded, new: added, missing, unfired, model, partial } = divergence;
  const { other_outcome = [], other_reply = [], reordered = [] } = divergence;
  const row = (kind: string, tool: string, what: string): string[] => [`  ${kind}`, safe(tool), safe(what)];
  const paired = (kind: string, { seq, twin_seq, tool }: Pairing, more = ""): string[] =>
    row(kind, tool, `call ${seq}, recorded as call ${twin_seq}${more}`);
  const rows = [
    ...reworded.map((pair) => paired("reworded", pair)),
    ...added.map(({ seq, tool }) => row("new", tool, `call ${seq}`)),
    ...missing.map(({ twin_seq, tool }) => row("missing", tool, `recorded call ${twin_seq}`)),
    ...unfired.map(({ twin_seq, tool, fault }) => row("never fired", tool, `${fault} of recorded call ${twin_seq}`)),
    ...other_outcome.map((pair) => paired("another outcome", pair, `: was ${pair.recorded}, is ${pair.replayed}`)),
    ...other_reply.map((pair) => paired("another reply", pair)),
    ...reordered.map((pair) => paired("another order", pair)),
  ];
  const lines = [...(model ? mismatchLines(model) : []), ...columns(rows)];
  return [
    lines.length === 0 ? "No divergence from the recording." : "Divergence from the recording:",
    ...lines,
    ...(partial ? ["An earlier release opened this replay, so bad calls, outcomes and replies are not compared."] : []),
  ];
}

function mismatchLines({
  seq,
  twin_seq,
  pointer,
  recorded = "",
  replayed = "",
}: NonNullable<Divergence["model"]>): string[] {
  const head = `  The model's recorded replies end at call ${seq}`;
  if (pointer === undefined) return [`${head}: recorded call ${twin_seq} asked the same, and has no whole reply.`];
  const where = `${head}, whose request differs from recorded call ${twin_seq}${pointer && ` at ${safe(pointer)}`}`;
  return [where, ...sideBySide({ recorded, replayed }).map((line) => `  ${line}`)];
}

export function differenceLines(difference: Difference): string[] {
  const { seq, tool, pointer, replayed } = difference;
  if (pointer === "/seq") return [`Call ${replayed} is missing from the recording: the next one is call ${seq}.`];
  return [
    `${seq === null ? "The final state" : `Call ${seq} (${safe(tool ?? "")})`} differs at ${safe(pointer)}`,
    ...sideBySide(whereTheyPart(difference)),
  ];
}

function sideBySide({ recorded, replayed }: { recorded: string; replayed: string }): string[] {
  return [`  recorded  ${safe(recorded)}`, `  replayed  ${safe(replayed)}`];
}
