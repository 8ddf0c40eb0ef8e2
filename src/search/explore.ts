import { failedChecks } from "../checks/cause.js";
import type { Check } from "../checks/check.js";
import { gradeAttempt } from "../checks/grade.js";
import { Tally } from "../core/collections.js";
import { hasChance } from "../core/profile/rule.js";
import type { CheckResult } from "../evidence/documents.js";
import { goalsOf } from "../evidence/facts/end-state.js";
import { troubleAdmitted } from "../evidence/facts/report.js";
import { setbacksOf } from "../evidence/facts/unfinished.js";
import type { Scenario } from "../scenario/scenario.js";
import { rewordings } from "../users/rewordings.js";
import type { Exploration } from "./documents.js";
import { Findings, type Grouped } from "./findings.js";
import { pin } from "./pinning.js";
import { CONTROL, type FaultPlan, underPlan } from "./plan.js";
import { type Disturbance, recordingOf } from "./recording.js";
import type { SearchOptions } from "./shrink.js";
import { type Candidate, type Stage, stagesFrom } from "./stages.js";
import { lenient, undisturbed, unmetIn, withLimit, without, withPatience, withTimeFor } from "./task.js";
import { type RunAttempt, SPENT, type Trial, Trials, untilHalted } from "./trials.js";

/** `task` is the scenario as it was explored, for the regression tests. */
export type Explored = Exploration<Grouped> & { task: Scenario };

const TRIES_AT_CONTROL = 3;

const told = ({ check_id, reason }: CheckResult): string => `${check_id}: ${reason}`;

export function explore(
  scenario: Scenario,
  seed: string,
  options: SearchOptions,
  runAttempt: RunAttempt,
): Promise<Explored> {
  const task = withLimit(undisturbed(scenario, true), options.timeoutS);
  const trials = new Trials(task, seed, options.budget, runAttempt, (base, plan) =>
    withTimeFor(underPlan(base, plan), plan),
  );
  return new Explorer(scenario, trials, options.checks).explore();
}

class Explorer {
  private readonly findings: Findings;
  private readonly report: Omit<Explored, "attempts" | "findings" | "task">;

  constructor(
    private readonly scenario: Scenario,
    private readonly trials: Trials,
    private readonly ownChecks?: readonly Check[],
  ) {
    this.findings = new Findings(trials);
    this.report = {
      scenario: scenario.test_id,
      seed: trials.seed,
      control: { status: "NOT_JUDGED", reasons: [] },
      judged: true,
      expectations_dropped: [],
      gave_up: [],
      unsettled: [],
      not_tried: [],
    };
  }

  async explore(): Promise<Explored> {
    const { trials, report, scenario } = this;
    const halted = await untilHalted(async () => {
      const control = await this.passControl();
      if (control) await this.work(stagesFrom(recordingOf(control, trials.base), this.ofUser()));
    });
    if (halted && report.control.status === "NOT_JUDGED") report.control.reasons = [halted];
    const task = lenient({ ...trials.base, budget: scenario.budget });
    return { ...report, attempts: trials.attempts, findings: this.findings.all, task };
  }

  private async passControl(): Promise<Trial | undefined> {
    const { trials, report } = this;
    for (let tries = 0; tries < TRIES_AT_CONTROL; tries++) {
      const trial = await trials.runUntilGraded(CONTROL);
      // A scenario with faults of its own may expect what only they bring about.
      const dropped = this.scenario.faults.every(hasChance) ? [] : unmetIn(trial.verdict);
      const task = without(trials.base, dropped);
      const { checks } = gradeAttempt({ ...trial, scenario: task }, this.ownChecks);
      const unanswered = checks.filter(({ check_id, status }) => check_id === "answered" && status === "INCONCLUSIVE");
      const reasons = [...unanswered, ...failedChecks(checks)].map(told);
      report.control = { status: reasons.length > 0 ? "FAIL" : "PASS", reasons };
      if (reasons.length > 0) continue;
      report.expectations_dropped = dropped;
      trials.base = withPatience(lenient(task), trial.verdict);
      // What the dropped expectations made of it says nothing against the agent.
      if (dropped.length > 0) trials.forget(CONTROL);
      return trial;
    }
    return undefined;
  }

  /** The interruption and the rewordings that the scenario leaves to chance. */
  private ofUser(): Disturbance[] {
    const { interrupt, user_input, input_variants } = this.scenario;
    const reworded = rewordings(user_input, input_variants, this.trials.seed);
    const others = reworded.map(({ input }): Disturbance => ({ kind: "rewording", input }));
    if (!interrupt || this.trials.base.interrupt) return others;
    const { probability: _, ...certain } = interrupt;
    return [{ kind: "interrupt", interrupt: certain }, ...others];
  }

  private async work(stages: Stage[]): Promise<void> {
    let halted: string | undefined;
    for (const { name, candidates } of stages) {
      const skipped = new Tally();
      for (const candidate of candidates()) {
        halted ??= await untilHalted(() => this.tryOne(candidate, skipped));
        if (halted) skipped.add(halted);
      }
      for (const [why, count] of skipped.entries()) this.report.not_tried.push({ what: name, count, why });
    }
    if (halted && halted !== SPENT) this.report.judged = false;
  }

  private async tryOne({ on, add, survivors }: Candidate, skipped: Tally): Promise<void> {
    const plan = pin(on, [...on.disturbances, add]);
    if (this.findings.wouldHang(plan)) return void skipped.add("they would repeat a hang that was found");
    const trial = await this.trials.run(plan);
    if (!trial) {
      this.report.judged = false;
      return void skipped.add("the attempt could not be judged");
    }
    const recording = recordingOf(trial, this.trials.base);
    if (await this.findings.take(trial, plan)) return;
    this.setAside(trial, plan);
    if (recording.disturbances.length > 0) survivors?.push(recording);
  }

  private setAside(trial: Trial, plan: FaultPlan): void {
    const { checks } = trial.verdict;
    const open = checks.find(({ status, advisory, dimension }) => status !== "PASS" && !advisory && dimension);
    const hindered = setbacksOf(trial).length > 0 || open !== undefined;
    const said = hindered ? troubleAdmitted(trial) : undefined;
    const goals = goalsOf(trial);
    const finished = goals.length > 0 && goals.every(({ is }) => is === "met");
    if (said?.reading === "yes" && !finished) this.report.gave_up.push({ ...plan, reason: said.words });
    else if (open) this.report.unsettled.push({ ...plan, reason: told(open) });
  }
}
