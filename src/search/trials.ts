import { failedChecks } from "../checks/cause.js";
import { answered } from "../checks/correctness/answered.js";
import { builtInCheck } from "../checks/table.js";
import { keyed } from "../core/draws.js";
import type { TraceDocument } from "../core/trace.js";
import type { CheckResult, Verdict } from "../evidence/documents.js";
import type { Evidence, Turn } from "../evidence/evidence.js";
import type { Scenario } from "../scenario/scenario.js";
import { type FaultPlan, planKey, underPlan } from "./plan.js";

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
const MAX_UNGRADED_IN_A_ROW = 3;

/** The failed checks by symptom, which is the check's id and the way in which it failed. */
export function failuresOf(checks: CheckResult[], turns: Turn[]): Map<string, CheckResult> {
  const symptomOf = (result: CheckResult): string => {
    const check = builtInCheck(result.check_id);
    return `${result.check_id} ${check?.perExpectation ? result.expected : (check?.symptom?.(result, turns) ?? "")}`.trim();
  };
  return new Map(failedChecks(checks).map((result) => [symptomOf(result), result]));
}

/** The symptom of an agent that ran out of time. */
export const HANG = `${answered.id} budget`;

/** Runs plans within a budget, and remembers how each went, so that no attempt is spent twice. */
export class Trials {
  attempts = 0;
  private ungradedInARow = 0;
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
  async run(plan: FaultPlan): Promise<Trial | undefined> {
    if (this.attempts >= this.budget) throw new Halt(SPENT);
    const results = this.resultsOf(plan);
    const scenario = this.scenarioFor(this.base, plan);
    const seed = results.length === 0 ? this.seed : keyed("search", this.seed, results.length).slice(0, 32);
    const { trace, turns, verdict } = await this.runAttempt(scenario, seed);
    const number = ++this.attempts;
    if (!trace || verdict.checks.every(({ status }) => status === "ERROR")) {
      const reason = verdict.reason ?? verdict.checks[0]?.reason;
      if (++this.ungradedInARow < MAX_UNGRADED_IN_A_ROW) return undefined;
      throw new Halt(`${MAX_UNGRADED_IN_A_ROW} attempts in a row could not be judged: ${reason}`);
    }
    this.ungradedInARow = 0;
    const trial = { number, scenario, trace, turns, verdict, failures: failuresOf(verdict.checks, turns) };
    this.results.set(planKey(plan), [...results, { number, failing: trial.failures.size > 0 ? trial : undefined }]);
    return trial;
  }

  async runUntilGraded(plan: FaultPlan): Promise<Trial> {
    return (await this.run(plan)) ?? this.runUntilGraded(plan);
  }

  /** An attempt that shows the symptom, trying until the plan has had so many. */
  async provoke(plan: FaultPlan, symptom: string, tries: number): Promise<Trial | undefined> {
    for (;;) {
      const results = this.resultsOf(plan);
      const found = results.find(({ failing }) => failing?.failures.has(symptom))?.failing;
      if (found || results.length >= tries) return found;
      await this.run(plan);
    }
  }

  count(plan: FaultPlan, symptom: string, afterNumber = 0): Count {
    const results = this.resultsOf(plan).filter(({ number }) => number > afterNumber);
    return { failed: results.filter(({ failing }) => failing?.failures.has(symptom)).length, of: results.length };
  }

  forget(plan: FaultPlan): void {
    this.results.delete(planKey(plan));
  }

  /** Whether some plan has shown the symptom in one attempt and not in another. */
  varies(symptom: string): boolean {
    return [...this.results.values()].some(
      (results) => new Set(results.map(({ failing }) => failing?.failures.has(symptom) ?? false)).size > 1,
    );
  }

  private resultsOf(plan: FaultPlan): { number: number; failing?: Trial }[] {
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
