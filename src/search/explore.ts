import { isMisbehaviour } from "../checks/cause.js";
import { cached, Tally } from "../core/collections.js";
import type { Scenario } from "../scenario/scenario.js";
import { rewordings } from "../users/rewordings.js";
import { asideOf } from "./aside.js";
import { Attempts, DRY_RUN, Halt, type RunAttempt, SPENT, together, untilHalted } from "./attempts.js";
import { passControl } from "./control.js";
import type { Aside, Exploration, ScenarioControl } from "./documents.js";
import { Findings, type Grouped } from "./findings.js";
import { forecastOf } from "./forecast.js";
import { LoadDoubts } from "./load.js";
import { pin } from "./pinning.js";
import { type FaultPlan, planKey, underPlan } from "./plan.js";
import { type Disturbance, recordingOf } from "./recording.js";
import { Repeats } from "./repeats.js";
import type { SearchOptions } from "./shrink.js";
import { type Candidate, STAGES, type Stages, stagesFrom } from "./stages.js";
import { lenient, undisturbed, withLimit, withTimeFor } from "./task.js";
import { type Trial, Trials } from "./trials.js";

/** `tasks` are the scenarios as they were explored, by `test_id`, for the regression tests. */
export type Explored = Omit<Exploration<Grouped>, "search_id" | "scenario"> & { tasks: Map<string, Scenario> };

type Job = Candidate & { trials: Trials; plan: FaultPlan };

/** After the first stage, one attempt in so many tries a plan again. */
const REPEAT_EVERY = 3;
/** The most that new plans leave for shrinking and confirming. A steady bug takes about ten attempts. */
const mostReserved = (budget: number): number => Math.max(10, budget / 3);

export async function explore(
  scenarios: Scenario[],
  seed: string,
  options: SearchOptions,
  runAttempt: RunAttempt,
): Promise<Explored> {
  const attempts = new Attempts(options.budget, options.concurrency ?? 1, runAttempt);
  const scenarioFor: typeof underPlan = (base, plan) => withTimeFor(underPlan(base, plan), plan);
  const all = scenarios.map((scenario) => {
    const task = withLimit(undisturbed(scenario, true), options.timeoutS);
    return { scenario, trials: new Trials(task, seed, attempts, { ...options, scenarioFor }) };
  });
  const controls = await together(all.map(({ scenario, trials }) => passControl(scenario, trials, options.checks)));
  const stages = all.flatMap(({ scenario, trials }) =>
    trials.control
      ? { trials, stages: stagesFrom(recordingOf(trials.control, trials.base), ofUser(scenario, trials)) }
      : [],
  );
  const report = await new Explorer(stages, attempts, options).explore();
  const tasks = all.map(({ scenario: { budget }, trials }) => lenient({ ...trials.base, budget }));
  return {
    seed,
    attempts: attempts.made,
    ...overall(controls),
    ...report,
    scenarios: controls,
    model_requests: attempts.modelRequests,
    tasks: new Map(tasks.map((task) => [task.test_id, task])),
  };
}

/** The interruption and the rewordings that the scenario leaves to chance. */
function ofUser({ interrupt, user_input, input_variants }: Scenario, { seed, base }: Trials): Disturbance[] {
  const reworded = rewordings(user_input, input_variants, seed);
  const others = reworded.map(({ input }): Disturbance => ({ kind: "rewording", input }));
  if (!interrupt || base.interrupt) return others;
  const { probability: _, ...certain } = interrupt;
  return [{ kind: "interrupt", interrupt: certain }, ...others];
}

function overall(all: ScenarioControl[]): Omit<ScenarioControl, "scenario"> {
  const worst = (["FAIL", "NOT_JUDGED"] as const).find((status) =>
    all.some(({ control }) => control.status === status),
  );
  const reasons = all.flatMap(({ scenario, control }) =>
    control.reasons.map((reason) => (all.length > 1 ? `${scenario}: ${reason}` : reason)),
  );
  const dropped = new Set(all.flatMap(({ expectations_dropped }) => expectations_dropped));
  return { control: { status: worst ?? "PASS", reasons }, expectations_dropped: [...dropped] };
}

/** Breadth first, and confirmation last. */
class Explorer {
  private readonly findings = new Findings();
  private readonly repeats = new Repeats<Job>();
  private readonly asides = new Map<string, Aside & { kind: string; number: number }>();
  private untried = new Tally();
  private judged = true;
  private stage = "";
  private readonly load = new LoadDoubts<Job>(
    (...taken) => this.take(...taken),
    (plan) => this.findings.wouldHang(plan),
    (line) => this.options.warn?.(line),
  );

  constructor(
    private readonly scenarios: { trials: Trials; stages: Stages }[],
    private readonly attempts: Attempts,
    private readonly options: SearchOptions,
  ) {}

  async explore(): Promise<
    Pick<Explored, "judged" | "findings" | "gave_up" | "unsettled" | "not_tried" | "could_miss" | "forecast">
  > {
    const first = [...this.candidatesOf(STAGES[0])];
    const not_tried: Explored["not_tried"] = [];
    let halted = this.options.dryRun ? DRY_RUN : undefined;
    this.options.watch?.(() => ({ stage: this.stage, findings: this.findings.all }));
    for (const what of STAGES) {
      this.stage = `trying ${what}`;
      const isFirst = what === STAGES[0];
      const candidates = isFirst ? first.values() : this.candidatesOf(what);
      // A first stage that fits into the budget is never cut short for the sake of a finding.
      const fits = isFirst && first.length <= this.attempts.left;
      halted ??= await untilHalted(() => this.work(this.jobsFrom(candidates, isFirst), fits));
      if (isFirst) halted ??= await untilHalted(() => this.load.recheckWaits());
      for (const _ of candidates) this.untried.add(halted ?? "");
      for (const [why, count] of this.untried.entries()) not_tried.push({ what, count, why });
      this.untried = new Tally();
    }
    this.stage = "trying plans again, and confirming";
    halted ??= await untilHalted(() => this.work(() => this.repeats.next()).then(() => this.findings.settle()));

    const asides = [...this.asides.values()].sort((a, b) => a.number - b.number);
    const ofKind = (wanted: string): Aside[] =>
      asides.flatMap(({ kind, number: _, ...aside }) => (kind === wanted ? aside : []));
    const isStopped = halted !== undefined && halted !== SPENT && halted !== DRY_RUN;
    return {
      judged: this.judged && !isStopped,
      findings: this.findings.all.map((found) =>
        isStopped && found.doubt === SPENT ? { ...found, doubt: halted } : found,
      ),
      gave_up: ofKind("gave_up"),
      unsettled: ofKind("unsettled"),
      not_tried,
      could_miss: this.repeats.couldMiss,
      ...(this.options.dryRun && { forecast: forecastOf(first.map(withPlan), first.length && this.attempts.left) }),
    };
  }

  /** The scenarios take turns, so that a small budget reaches them all. */
  private *candidatesOf(stage: keyof Stages): Generator<Omit<Job, "plan">> {
    const waiting = this.scenarios.map(({ trials, stages }) => ({ trials, rest: stages[stage]()[Symbol.iterator]() }));
    for (let turn = waiting.shift(); turn; turn = waiting.shift()) {
      const { done, value } = turn.rest.next();
      if (done) continue;
      yield { ...value, trials: turn.trials };
      waiting.push(turn);
    }
  }

  private jobsFrom(candidates: Iterator<Omit<Job, "plan">>, isFirstStage: boolean): () => Job | undefined {
    let turns = 0;
    return () => {
      const again = !isFirstStage && ++turns % REPEAT_EVERY === 0 && this.repeats.next();
      if (again) return again;
      const { done, value } = candidates.next();
      const job = done ? undefined : withPlan(value);
      if (job && isFirstStage) this.repeats.add(job, turns++);
      return job;
    };
  }

  /** Runs the jobs side by side. When no more is left than the findings may need, those are settled before it goes on. */
  private async work(next: () => Job | undefined, takesAll = false): Promise<void> {
    const { attempts, findings } = this;
    const reserve = (): number => (takesAll ? 0 : Math.min(findings.cost, mostReserved(this.options.budget)));
    let isOver = false;
    const worker = async (): Promise<void> => {
      while (!isOver && attempts.left > reserve()) {
        const job = next();
        if (!job) isOver = true;
        else
          await this.tryOne(job).catch((error) => {
            this.leaveUntried(job, error.message);
            isOver ||= error.message !== SPENT;
            throw error;
          });
      }
    };
    for (;;) {
      await together(Array.from({ length: attempts.concurrency }, worker));
      if (isOver) return;
      const { stage } = this;
      this.stage = "shrinking and confirming";
      await findings.settle();
      this.stage = stage;
      if (attempts.left <= 0) throw new Halt(SPENT);
    }
  }

  private async tryOne(job: Job): Promise<void> {
    const { trials, plan } = job;
    if (this.findings.wouldHang(plan)) return this.leaveUntried(job, "they would repeat a hang that was found");
    await this.load.weigh(job, await trials.run(plan));
  }

  /** A plan that had to run again keeps the `number` of its first attempt, and so its place among the others. */
  private take(job: Job, trial: Trial | undefined, number = trial?.number ?? 0): void {
    const { trials, plan, survivors } = job;
    if (!trial) {
      this.judged = false;
      this.leaveUntried(job, "the attempt could not be judged");
      return;
    }
    const wrongs = [...trial.failures].filter(
      ([, check]) => isMisbehaviour(check) || check.check_id === this.options.check,
    );
    for (const [symptom] of wrongs) this.findings.see(trials, trial, symptom, { number, plan });
    if (wrongs.length > 0) return void this.repeats.drop(job);

    this.repeats.passed(job);
    const [aside, scenario] = [asideOf(trial), trials.base.test_id];
    if (aside) cached(this.asides, scenario + planKey(plan), () => ({ ...plan, scenario, ...aside, number }));
    const recording = survivors && recordingOf(trial, trials.base);
    if (!recording?.disturbances.length) return;
    survivors?.push({ ...recording, number });
    job.survivors = undefined;
  }

  /** A repeat that does not come about is not a plan left untried. */
  private leaveUntried(job: Job, why: string): void {
    if (this.repeats.hasPassed(job)) return;
    this.repeats.drop(job);
    this.untried.add(why);
  }
}

function withPlan(candidate: Omit<Job, "plan">): Job {
  const { on, add, twice } = candidate;
  const plan = pin(on, [...on.disturbances, add]);
  const again = twice ? plan.faults.map((fault) => ({ ...fault, call: fault.call + 1 })) : [];
  return { ...candidate, plan: { ...plan, faults: [...plan.faults, ...again] } };
}
