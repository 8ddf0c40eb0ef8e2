import { dirname } from "node:path";
import { UserError } from "../core/errors.js";
import type { TraceDocument } from "../core/trace.js";
import { plural } from "../core/words.js";
import { isAttempt, turnsIn } from "../evidence/archive.js";
import type { Evidence } from "../evidence/evidence.js";
import { shortId } from "../report/terminal.js";
import { anonymise } from "../search/anonymise.js";
import { scenarioAround } from "../search/bare-trace.js";
import { pin } from "../search/pinning.js";
import { recordingOf } from "../search/recording.js";
import { regressionFile } from "../search/regression.js";
import { undisturbed } from "../search/task.js";
import { contractsToRun, localToolset } from "./local-code.js";
import { nameFrom, placedIn, scenarioText } from "./scenario-file.js";

/** A trace with what the user said. `inputs`, one for each turn, are for a trace that lacks it. */
export function evidenceOf(trace: TraceDocument, inputs: string[] = []): Evidence {
  const turns = turnsIn(trace);
  if (turns.length > 0 && inputs.length > 0)
    throw new UserError("this trace holds what the user said, so leave --input out");
  if (isAttempt(trace)) {
    const { scenario, turns, attempt: _, ...bare } = trace;
    return { scenario, turns, trace: bare };
  }
  const said = [...inputs, ...turns.map(({ input }) => input)].filter((input) => input.trim());
  if (said.length === 0)
    throw new UserError(
      "this trace is not from toolquake run, so it lacks what the user asked. Give that with --input TEXT for each turn, or over HTTP as input",
    );
  const scenario = { ...scenarioAround(trace, said), test_id: nameFrom("trace", shortId(trace.trace_id)) };
  return { scenario, turns, trace };
}

/** The trace that holds the user's words for a replay which lacks them: its original, or that one's. */
export async function originalWithWords(
  trace: TraceDocument,
  read: (traceId: string) => Promise<TraceDocument | undefined>,
): Promise<TraceDocument | undefined> {
  const seen = new Set<string>();
  let found: TraceDocument | undefined = trace;
  while (found && !isAttempt(found) && turnsIn(found).length === 0) {
    seen.add(found.trace_id);
    const { replay_of, started_at }: TraceDocument = found;
    found = replay_of && !seen.has(replay_of) ? await read(replay_of) : undefined;
    // A later trace may have taken the original's id.
    if (found && found.started_at > started_at) return undefined;
  }
  return found === trace ? undefined : found;
}

export function withoutPeople<T>(document: T, warn?: (line: string) => void): T {
  const { value, addresses, phones } = anonymise(document);
  const mail = `${addresses} mail ${addresses === 1 ? "address" : "addresses"}`;
  const replaced = [addresses > 0 && mail, phones > 0 && plural(phones, "phone number")].filter(Boolean);
  if (replaced.length > 0) warn?.(`Replaced ${replaced.join(" and ")}. Names and other personal data remain.`);
  return value;
}

interface Exporting {
  input?: string[];
  /** Of a replay: the trace whose input and expectations it takes, unless `input` is given. */
  original?: TraceDocument;
  /** The file that it is for. Without one it holds all its data, and its paths start at the working folder. */
  out?: string;
  /** The local files whose handlers it may name. */
  contracts?: string[];
  warn?(line: string): void;
}

/** The trace as a regression test, with every fault that fired pinned to its call. */
export function scenarioOf(recorded: TraceDocument, exporting: Exporting = {}): string {
  const { input = [], original, out, contracts: paths, warn } = exporting;
  const spoken = (input.length === 0 && original) || recorded;
  const local = localToolset(recorded.setup, paths);
  const said = evidenceOf(spoken, input);
  const evidence = spoken === recorded ? said : { ...said, trace: recorded };
  const { scenario, trace } = evidence;
  const task = undisturbed(scenario, false);
  const recording = recordingOf(evidence, task);
  const test_id = nameFrom(isAttempt(spoken) ? scenario.test_id : "trace", shortId(trace.trace_id));
  const description = `Written by toolquake export from trace ${trace.trace_id} of ${trace.started_at}, with its faults pinned.`;
  const head = { test_id, description, trace, contracts: contractsToRun(trace, local?.contracts, warn) };
  const file = withoutPeople(regressionFile(task, pin(recording, recording.disturbances), head), warn);
  return scenarioText(out === undefined ? file : placedIn(dirname(out), file, local?.dataFiles));
}
