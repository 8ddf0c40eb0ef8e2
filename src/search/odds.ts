// How many attempts it takes to believe something of an agent that does not always act alike.
import { chanceOfGap, type Trials } from "../grading/comparison/fisher.js";
import type { Count } from "./lab.js";

const DOUBT = 0.01;
/** For an agent that also fails with no fault, where a search has many chances to blame the wrong one. */
const DOUBT_WITH_NOISE = 0.001;
const MAX_TRIES = 12;

/** How often chance alone would put so many of the failures on the faulted side. */
export function chanceOfLuck(faulted: Count, control: Count): number {
  const trials = ({ failed, of }: Count): Trials => ({ passed: of - failed, of });
  return chanceOfGap(trials(control), trials(faulted));
}

export function blamesFaults(faulted: Count, control: Count): boolean {
  return chanceOfLuck(faulted, control) <= (control.failed > 0 ? DOUBT_WITH_NOISE : DOUBT);
}

/** The passes running after which a plan is taken to be harmless, where a harmful one failed this often. */
export function triesToClear({ failed, of }: Count, varies: boolean): number {
  const rate = Math.min((failed + 1) / (of + 2), varies ? 0.5 : 1);
  return Math.min(MAX_TRIES, Math.ceil(Math.log(DOUBT) / Math.log(1 - rate)));
}
