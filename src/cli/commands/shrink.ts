import type { Command } from "commander";
import type { TraceDocument } from "../../core/trace.js";
import { plural } from "../../core/words.js";
import { findingLines, planWords } from "../../report/finding.js";
import { type Colors, colorsFor } from "../../report/terminal.js";
import { isAttempt } from "../../runner/recording.js";
import type { Finding } from "../../search/documents.js";
import { shrink, targetIn } from "../../search/shrink.js";
import { mockedContracts } from "../../search/stand-ins.js";
import type { Store } from "../../store/store.js";
import { traceFrom, withStore } from "../../wiring/lookup.js";
import { dbFlag } from "../../wiring/sources.js";
import { evidenceOf, withoutPeople } from "../../wiring/trace-scenario.js";
import { keepFinding } from "../jobs/keep-finding.js";
import { agentFacts } from "../jobs/running.js";
import { addSearchOptions, type SearchOptions, withAttempts } from "../jobs/searching.js";
import { chooseAgent } from "../options/agent.js";
import { EXIT, print } from "../output/print.js";

type ShrinkOptions = SearchOptions & { input?: string; check?: string };

export const SHRINK_BUDGET = 100;

export function define(command: Command): void {
  command
    .description("reduce a failure to the faults that matter, and keep it as a regression scenario")
    .argument("<trace>", "a failing trace: its id, the start of that, or an exported file")
    .option("--check <check-id>", "the failure to keep, where there are several (default: the most telling)")
    .option("--input <text>", "what the user asked, for a trace that no run made");
  addSearchOptions(command, SHRINK_BUDGET).action(async (id: string, options: ShrinkOptions) => {
    const trace = await traceFrom(id, options.db);
    const { finding, lines } = await withStore(options.db, (store) => shrinkTrace(trace, store, options), {
      create: true,
    });
    process.exitCode = finding.status === "inconclusive" ? EXIT.notJudged : EXIT.failed;
    print(options, finding, () => lines(colorsFor(process.stdout)));
  });
}

export async function shrinkTrace(
  trace: TraceDocument,
  store: Store,
  options: ShrinkOptions,
): Promise<{ finding: Finding; lines(colors: Colors): string[] }> {
  const chosen = await chooseAgent(options);
  const recorded = evidenceOf(trace, options.input);
  // A trace that no run made may hold real people. They go first, so that what is confirmed is what is written.
  const target = targetIn(isAttempt(trace) ? recorded : withoutPeople(recorded), options.check);
  const { scenario, trace: source } = target.evidence;
  const { task, from, ...found } = await withAttempts(
    { chosen, scenario, contracts: mockedContracts(source) },
    options,
    (run) => shrink(target, options, run),
  );
  const finding = await keepFinding(found, {
    chosen,
    store,
    options,
    task,
    origin: `shrink in trace ${trace.trace_id}`,
  });
  const flags = { agent: agentFacts(chosen, options).replay_flags, db: dbFlag(store) };
  const summary = `${plural(from, "fault")} shrunk to ${planWords(finding).length} in ${plural(finding.attempts, "attempt")}`;
  return {
    finding,
    lines: (colors) => [...findingLines([finding], flags, colors), ...(found.trial ? ["", colors.bold(summary)] : [])],
  };
}
