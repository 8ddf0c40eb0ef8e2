import { classOf, isMisbehaviour } from "../checks/cause.js";
import type { Reduced } from "./documents.js";
import type { FaultPlan } from "./plan.js";
import { minimise } from "./reduction.js";
import { HANG, type Trial, type Trials } from "./trials.js";

export interface Grouped extends Reduced {
  found_at: number;
  also: FaultPlan[];
}

function classesIn({ faults, interrupt, input }: FaultPlan, checkId: string): string[] {
  const ofUser = [...(interrupt ? ["interruption"] : []), ...(input === undefined ? [] : ["rewording"])];
  return [...faults.map((fault) => classOf(fault, checkId)), ...ofUser];
}

/** Whether the plan has a fault of each class that the finding needs, at whichever tool. */
function explains({ plan: needed, check }: Reduced, plan: FaultPlan): boolean {
  const [wanted, present] = [classesIn(needed, check.check_id), classesIn(plan, check.check_id)];
  const count = (classes: string[], name: string): number => classes.filter((other) => other === name).length;
  return wanted.every((name) => count(present, name) >= count(wanted, name));
}

/** Keeps one finding for each cause, so that attempts go to shrinking it only once. */
export class Findings {
  private readonly found: Grouped[] = [];

  constructor(private readonly trials: Trials) {}

  /** Those that are confirmed, and then the others that none of them explains. */
  get all(): Grouped[] {
    const doubtful = this.found.filter(
      ({ status, symptom, plan }) => status !== "confirmed" && !this.causeOf(symptom, plan),
    );
    return [...this.found.filter(({ status }) => status === "confirmed"), ...doubtful];
  }

  /** Gives whether the agent misbehaved in this attempt. */
  async take(trial: Trial, plan: FaultPlan): Promise<boolean> {
    const symptoms = [...trial.failures].filter(([, check]) => isMisbehaviour(check)).map(([symptom]) => symptom);
    for (const symptom of symptoms) {
      const found = this.causeOf(symptom, plan) ? undefined : await minimise(this.trials, symptom, trial);
      const known = this.causeOf(symptom, found?.plan ?? plan);
      if (known) known.also.push(plan);
      else if (found) this.found.push({ ...found, found_at: trial.number, also: [] });
    }
    return symptoms.length > 0;
  }

  /** To see a known hang again would cost the whole time limit. */
  wouldHang(plan: FaultPlan): boolean {
    return this.causeOf(HANG, plan) !== undefined;
  }

  private causeOf(symptom: string, plan: FaultPlan): Grouped | undefined {
    return this.found.find(
      (found) => found.status === "confirmed" && found.symptom === symptom && explains(found, plan),
    );
  }
}
