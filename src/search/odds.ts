// An agent may fail in one attempt and pass in the next. These are the statistics that tell a cause from chance.
import { chanceOfGap, type Sample } from "../statistics/fisher.js";
import type { Count } from "./trials.js";

/** The accepted risk of blaming a fault wrongly, or of clearing one that does harm. */
const DOUBT = 0.01;
/** It is lower for an agent that also fails with no fault, since each plan tried is then a chance to be wrong. */
const DOUBT_WITH_NOISE = 0.001;
const MAX_TRIES = 12;

/** The probability of at least so many failures with the faults, if the faults made no difference. */
export function chanceOfLuck(faulted: Count, control: Count): number {
  const sample = ({ failed, of }: Count): Sample => ({ passed: of - failed, of });
  return chanceOfGap(sample(control), sample(faulted));
}

export function blamesFaults(faulted: Count, control: Count): boolean {
  return chanceOfLuck(faulted, control) <= (control.failed > 0 ? DOUBT_WITH_NOISE : DOUBT);
}

/** How many passes in a row show that a plan is harmless, given how often the harmful plan failed. */
export function triesToClear({ failed, of }: Count, varies: boolean): number {
  const rate = Math.min((failed + 1) / (of + 2), varies ? 0.5 : 1);
  return Math.min(MAX_TRIES, Math.ceil(Math.log(DOUBT) / Math.log(1 - rate)));
}
