import { citedCalls, classOf } from "../checks/cause.js";
import type { CheckResult } from "../evidence/documents.js";
import type { Reduced } from "./documents.js";
import { milder } from "./milder.js";
import { blamesFaults, triesToClear } from "./odds.js";
import { GUESSES, pin } from "./pinning.js";
import { CONTROL, type FaultPlan } from "./plan.js";
import { type Disturbance, type Recording, recordingOf } from "./recording.js";
import { type Count, type Trial, type Trials, untilHalted } from "./trials.js";

/** Enough to see whether results vary, and later counted towards the confirmation. */
const FIRST_REPEATS = 3;
const HOPELESS_AFTER = 8;
const MAX_REPEATS = 30;

/** Takes from a failing attempt until nothing more can go, and then confirms what is left. */
export function minimise(trials: Trials, symptom: string, trial: Trial): Promise<Reduced> {
  return new Reduction(trials, symptom, trial).finish();
}

/** One failure proves that a plan can do harm; a pass proves little. So it moves only to attempts that failed. */
class Reduction {
  private recording: Recording;

  constructor(
    private readonly trials: Trials,
    private readonly symptom: string,
    /** The smallest failing attempt so far. Its own trace says which faults fired, and at which calls. */
    private best: Trial,
  ) {
    this.recording = recordingOf(best, trials.base);
  }

  async finish(): Promise<Reduced> {
    let confirmed = false;
    const halted = await untilHalted(async () => {
      confirmed = await this.reduce();
    });
    const { symptom, best: trial, check, plan, reproduced, control } = this;
    const doubt = confirmed ? undefined : (halted ?? "these counts could be chance");
    const status = confirmed ? "confirmed" : "inconclusive";
    return { status, doubt, symptom, check, plan, trial, reproduced, control, attempts: this.trials.attempts };
  }

  private async reduce(): Promise<boolean> {
    const tries = (): number => triesToClear(this.reproduced, this.trials.varies(this.symptom));
    if (this.recording.disturbances.length === 0) return false;
    await this.remove(1);
    for (;;) {
      await this.soften();
      while (this.reproduced.of < FIRST_REPEATS) await this.trials.run(this.plan);
      if (await this.remove(tries())) continue;
      if (!(await this.confirm())) return false;
      // The confirmation may have shown that more tries are needed to clear a plan.
      if (!(await this.remove(tries()))) return true;
    }
  }

  /** Delta debugging: without a half, then without a quarter, down to without each one. */
  private async remove(tries: number): Promise<boolean> {
    const before = this.best;
    for (let size = this.recording.disturbances.length; size > 1; ) {
      size = Math.ceil(Math.min(size, this.recording.disturbances.length) / 2);
      for (let at = 0; at < this.recording.disturbances.length; ) {
        if (!(await this.removeSome(at, size, tries))) at += size;
      }
    }
    return this.best !== before;
  }

  private async removeSome(at: number, size: number, tries: number): Promise<boolean> {
    const kept = this.leastSuspectFirst().toSpliced(at, size);
    if (kept.length === 0) return false;
    for (const guess of size === 1 ? GUESSES : GUESSES.slice(0, 1)) {
      const likely = guess === GUESSES[0] || this.trials.varies(this.symptom);
      if (await this.adopt(pin(this.recording, kept, guess), likely ? tries : 1)) return true;
    }
    return false;
  }

  private async soften(): Promise<void> {
    const { disturbances } = this.recording;
    for (const [at, fault] of disturbances.entries()) {
      for (const spec of fault.kind === "fault" ? milder(fault.spec) : []) {
        const plan = pin(this.recording, disturbances.with(at, { ...fault, spec } as Disturbance));
        if (await this.adopt(plan, this.trials.varies(this.symptom) ? FIRST_REPEATS : 1)) return this.soften();
      }
    }
  }

  private async adopt(plan: FaultPlan, tries: number): Promise<boolean> {
    const trial = await this.trials.provoke(plan, this.symptom, tries);
    const recording = trial && recordingOf(trial, this.trials.base);
    // Where nothing fired, the failure owes nothing to the plan.
    if (!trial || trial === this.best || !recording?.disturbances.length) return false;
    [this.best, this.recording] = [trial, recording];
    return true;
  }

  /** Fresh attempts with and without the plan, in turn, until they tell. */
  private async confirm(): Promise<boolean> {
    for (;;) {
      const { reproduced, control } = this;
      if (blamesFaults(reproduced, control)) return true;
      const noWorse = reproduced.failed * control.of <= control.failed * reproduced.of;
      if (reproduced.of >= (noWorse ? HOPELESS_AFTER : MAX_REPEATS)) return false;
      await this.trials.run(control.of <= reproduced.of ? CONTROL : this.plan);
    }
  }

  /** The calls that the check cites are the best lead, and what came after them can hardly matter. */
  private leastSuspectFirst(): Disturbance[] {
    const cited = citedCalls(this.check, this.best.trace.calls).map(({ seq }) => seq);
    const suspicion = (disturbance: Disturbance): number => {
      if (disturbance.kind !== "fault") return 2;
      if (classOf(disturbance.spec) === "slow" || disturbance.seq > (cited.at(-1) ?? Infinity)) return 0;
      return cited.includes(disturbance.seq) ? 3 : 1;
    };
    return this.recording.disturbances.toSorted((a, b) => suspicion(a) - suspicion(b));
  }

  private get check(): CheckResult {
    return this.best.failures.get(this.symptom) as CheckResult;
  }

  private get plan(): FaultPlan {
    return pin(this.recording, this.recording.disturbances);
  }

  /** The attempt that was chosen for its failure is no evidence, so only later ones count. */
  private get reproduced(): Count {
    return this.trials.count(this.plan, this.symptom, this.best.number);
  }

  private get control(): Count {
    return this.trials.count(CONTROL, this.symptom);
  }
}
