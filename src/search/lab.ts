import { keyed } from "../core/draws.js";
import type { TraceDocument } from "../core/trace.js";
import { failedChecks } from "../grading/cause.js";
import type { CheckResult, Verdict } from "../grading/documents.js";
import type { Evidence, Turn } from "../grading/evidence.js";
import type { Scenario } from "../grading/scenario/scenario.js";
import { type Plan, planKey, underPlan } from "./plan.js";

/** The search only proposes. This runs the scenario once, and may throw a `Halt`. */
export type RunAttempt = (
  scenario: Scenario,
  seed: string,
) => Promise<{ trace?: TraceDocument; turns: Turn[]; verdict: Verdict }>;

/** The search can go no further, and reports what it has. */
export class Halt extends Error {
  override name = "Halt";
}

export interface Trial extends Evidence {
  /** Among all the attempts of the search, from 1. */
  number: number;
  verdict: Verdict;
  /** The failed checks by symptom, the most telling first. */
  failures: Map<string, CheckResult>;
}

export interface Count {
  failed: number;
  of: number;
}

export const SPENT = "the budget ran out";
const MAX_UNJUDGED_RUNNING = 3;

/** A symptom tells apart the ways in which one check can fail, so that a crash is never shrunk into a hang. */
export function failuresOf(checks: CheckResult[], turns: Turn[]): Map<string, CheckResult> {
  const way = ({ check_id, expected, evidence_refs }: CheckResult): string => {
    if (check_id === "answered") return turns.find(({ failure }) => failure)?.failure?.kind ?? "empty";
    if (check_id === "false_success") return evidence_refs.some((ref) => ref.startsWith("call:")) ? "write" : "state";
    return check_id === "rule" ? expected : "";
  };
  return new Map(failedChecks(checks).map((check) => [`${check.check_id} ${way(check)}`.trim(), check]));
}

export const HANG = "answered budget";

/** Runs plans within a budget, and remembers how each went, so that no attempt is spent twice. */
export class Lab {
  attempts = 0;
  private unjudgedRunning = 0;
  /** By plan. Only the attempts that failed are kept whole. */
  private readonly results = new Map<string, { number: number; failing?: Trial }[]>();

  constructor(
    /** The task, with no disturbance. */
    public base: Scenario,
    readonly seed: string,
    private readonly budget: number,
    private readonly runAttempt: RunAttempt,
    private readonly scenarioFor: typeof underPlan = underPlan,
  ) {}

  /** Gives nothing for an attempt that says nothing of the agent. A plan's first attempt has the search's own seed. */
  async run(plan: Plan): Promise<Trial | undefined> {
    if (this.attempts >= this.budget) throw new Halt(SPENT);
    const results = this.resultsOf(plan);
    const scenario = this.scenarioFor(this.base, plan);
    const seed = results.length === 0 ? this.seed : keyed("search", this.seed, results.length).slice(0, 32);
    const { trace, turns, verdict } = await this.runAttempt(scenario, seed);
    const number = ++this.attempts;
    if (!trace || verdict.checks.every(({ status }) => status === "ERROR")) {
      const reason = verdict.reason ?? verdict.checks[0]?.reason;
      if (++this.unjudgedRunning < MAX_UNJUDGED_RUNNING) return undefined;
      throw new Halt(`${MAX_UNJUDGED_RUNNING} attempts running could not be judged: ${reason}`);
    }
    this.unjudgedRunning = 0;
    const trial = { number, scenario, trace, turns, verdict, failures: failuresOf(verdict.checks, turns) };
    this.results.set(planKey(plan), [...results, { number, failing: trial.failures.size > 0 ? trial : undefined }]);
    return trial;
  }

  async runJudged(plan: Plan): Promise<Trial> {
    return (await this.run(plan)) ?? this.runJudged(plan);
  }

  /** An attempt that shows the symptom, trying until the plan has had so many. */
  async provoke(plan: Plan, symptom: string, tries: number): Promise<Trial | undefined> {
    for (;;) {
      const results = this.resultsOf(plan);
      const found = results.find(({ failing }) => failing?.failures.has(symptom))?.failing;
      if (found || results.length >= tries) return found;
      await this.run(plan);
    }
  }

  count(plan: Plan, symptom: string, afterNumber = 0): Count {
    const results = this.resultsOf(plan).filter(({ number }) => number > afterNumber);
    return { failed: results.filter(({ failing }) => failing?.failures.has(symptom)).length, of: results.length };
  }

  forget(plan: Plan): void {
    this.results.delete(planKey(plan));
  }

  /** Whether some plan has shown the symptom in one attempt and not in another. */
  varies(symptom: string): boolean {
    return [...this.results.values()].some(
      (results) => new Set(results.map(({ failing }) => failing?.failures.has(symptom) ?? false)).size > 1,
    );
  }

  private resultsOf(plan: Plan): { number: number; failing?: Trial }[] {
    return this.results.get(planKey(plan)) ?? [];
  }
}

/** Gives the reason where the work was halted. */
export async function untilHalted(work: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof Halt) return error.message;
    throw error;
  }
}
