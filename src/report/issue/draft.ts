import { createColors } from "picocolors";
import { type Cause, causeKey } from "../../checks/cause.js";
import { sha256 } from "../../core/draws.js";
import { type Json, mapStrings } from "../../core/json.js";
import { plural } from "../../core/words.js";
import type { AttemptTrace } from "../../evidence/archive.js";
import { RUNS_IN_A_ROW, type Streak } from "../../statistics/streaks.js";
import { columns } from "../columns.js";
import { attemptLines } from "../failure.js";
import { excerpt, safe, shellWord, shortId } from "../terminal.js";
import { labelsOf } from "./labels.js";
import { type Marker, markerLine } from "./marker.js";

/** A streak, with the trace of its newest failure. */
export interface Failure extends Streak {
  cause: Cause;
  trace: AttemptTrace;
  /** The command that shows it again. */
  replay?: string;
}

export interface IssueDraft {
  cause: Cause;
  marker: Marker;
  title: string;
  labels: string[];
  body: string;
}

// GitHub takes a body of up to 65,536 characters.
const MAX_TOLD = 5;
const MAX_BLOCK_CHARS = 6000;
const MAX_INPUT_CHARS = 300;

/** One issue for failures of one cause. Nothing but our own words stands outside a code block. */
export async function draftOf(
  failures: [Failure, ...Failure[]],
  redact: (text: string) => string,
): Promise<IssueDraft> {
  const [{ cause, sightings }] = failures;
  const ties = failures.map(({ scenario, trace, sightings: [{ attempt }] }) => {
    const fired = new Set(attempt.rules?.flatMap(({ rule, fired }) => (fired > 0 ? rule : [])));
    const rules = trace.scenario.faults.map(({ id }) => id).filter((id) => fired.has(id));
    return { scenario, rules, baseline: cause.check_id === "baseline" ? attempt.baseline?.run_id : undefined };
  });
  const marker = { cause: sha256(causeKey(cause)).slice(0, 16), check_id: cause.check_id, ties };
  const labels = [...new Set(failures.flatMap(({ trace }) => labelsOf(cause, trace.calls)))];
  const likely = labels.slice(1).map((label) => `\`${label}\``);
  // An agent can invent a tool's name.
  const tool = redact(cause.tool ?? "")
    .replace(/[^\w-]+/g, "_")
    .slice(0, 64);
  const circumstances = [tool && `at ${tool}`, cause.fault_class && `(${cause.fault_class.replace("_", " ")})`];
  const [{ run, attempt }] = sightings;
  const repeat = attempt.repeat > 1 ? ` --repeat ${attempt.repeat}` : "";
  const baseline = ties[0]?.baseline ? ` --baseline ${shortId(ties[0].baseline)}` : "";
  const gate = `toolquake run SCENARIOS --issue NUMBER --seed ${shellWord(run.seed)}${repeat}${baseline} ${run.replay_flags ?? "--agent URL"}`;
  const told = await Promise.all(failures.slice(0, MAX_TOLD).map((failure) => evidenceOf(failure, redact)));
  const body = [
    markerLine(marker),
    `${plural(failures.length, "scenario")} failed the check \`${cause.check_id}\` in ${RUNS_IN_A_ROW} runs in a row.`,
    `Likely cause: ${likely.join(", ") || "unknown"}.`,
    "## Evidence",
    ...told.map((lines) => block(redact(lines.join("\n")))),
    ...(failures.length > told.length ? [`And ${failures.length - told.length} more.`] : []),
    "## The gate for a fix",
    "With the path of the scenarios and this issue's number, this runs just those that failed. It exits 0 once they pass.",
    block(redact(gate)),
  ];
  const title = [`Agent fails ${cause.check_id}`, ...circumstances].filter(Boolean).join(" ");
  return { cause, marker, title, labels, body: `${body.join("\n\n")}\n` };
}

async function evidenceOf({ trace, sightings, replay }: Failure, redact: (text: string) => string): Promise<string[]> {
  // Before anything is cut short, since half a secret may not look like one.
  const clean = <T>(value: T): T => mapStrings(value as Json, redact) as T;
  const turns = clean(trace.turns);
  const sources = { traceOf: async () => ({ ...trace, turns }), replayOf: () => replay };
  const runs = sightings.map(({ run, failed, of }) => [
    `run ${shortId(run.run_id)}`,
    run.started_at,
    `seed ${safe(run.seed)}`,
    `failed in ${failed} of ${plural(of, "attempt")}`,
  ]);
  return [
    `The user said "${excerpt(turns[0]?.input ?? "", MAX_INPUT_CHARS)}"`,
    "",
    ...(await attemptLines(clean(sightings[0].attempt), sources, createColors(false))),
    "",
    ...columns(runs),
  ];
}

/** In a code block nothing is markup, a link or a mention. No text in it can match its fence. */
function block(text: string): string {
  const shown = text.length > MAX_BLOCK_CHARS ? `${text.slice(0, MAX_BLOCK_CHARS)}…` : text;
  const longest = Math.max(2, ...(shown.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${shown}\n${fence}`;
}
