// A check is one run of a schema or an expression. It counts its steps, so that it ends alike on every machine.
// A step is about 10 ns.
import { SandboxError } from "../errors.js";
import type { Json } from "../json.js";
import { CHECK_STEPS } from "../limits.js";

export const TOO_SLOW = "check_too_slow";

export interface Checked {
  /** What is at work, as the start of a sentence. */
  subject: string;
  remedy: string;
  /** How many times over it may read its data, besides the steps that every check has. */
  passes: number;
}

/** What the record says of a call: that its checks all ended, or the words with which one was cut off. */
export type Precedent = "ended" | { refusal: string };

interface Account {
  stepsTaken: number;
  subjects: string[];
  precedent?: Precedent;
  /** The checks of a call mostly read the same data. */
  measured?: { data: Json; steps: number };
}

/** Work that may be cut off early gets its steps in shares. */
interface Brief {
  /** Of the last share. */
  left: number;
  granted: number;
  isOver: boolean;
  isLate(): boolean;
}

/** A check that has used up its steps asks first for those of its data, and then for those of its precedent. */
const [FOR_DATA, NO_MORE] = [0, 2];
const BRIEF_SHARE = 20_000;
const OUT_OF_STEPS = new Error("out of steps");

const meter = { left: 0, granted: 0, asks: NO_MORE, serial: 0, passes: 0, data: null as Json, isSpare: false };
let account: Account | undefined;
let brief: Brief | undefined;

/** Tells one check from the next, for work that each must pay for even though a cache holds its result. */
export function checkSerial(): number {
  return meter.serial;
}

export function spend(steps: number): void {
  meter.left -= steps;
  if (meter.left < 0) topUp();
}

/** Spends for each value and each character, as it goes: a value that holds one list many times over may be vast. */
export function spendOn(value: Json | undefined, stepsPerValue: number): void {
  spend(typeof value === "string" ? stepsPerValue + (value.length >> 2) : stepsPerValue);
  if (typeof value !== "object" || value === null) return;
  if (Array.isArray(value)) for (const item of value) spendOn(item, stepsPerValue);
  else
    for (const name in value) {
      spend(name.length >> 2);
      spendOn(value[name], stepsPerValue);
    }
}

/** V8 sorts the names of a large object each time that they are listed. */
export function stepsToList(fields: number): number {
  return fields * (fields > 100 ? 30 : 2);
}

/** The check reads the same data over and over, so more data is less of an excuse for it. */
export function allowOnePass(): void {
  meter.passes = 1;
}

function topUp(): void {
  while (meter.left < 0) {
    const steps = brief ? nextShare(brief) : nextGrant();
    meter.left += steps;
    meter.granted += steps;
  }
}

function nextShare(work: Brief): number {
  work.granted += BRIEF_SHARE;
  work.isOver ||= work.granted > CHECK_STEPS.brief || work.isLate();
  if (work.isOver) throw OUT_OF_STEPS;
  return BRIEF_SHARE;
}

function nextGrant(): number {
  if (meter.asks === NO_MORE) throw OUT_OF_STEPS;
  if (meter.asks++ === FOR_DATA) return stepsForData();
  return account?.precedent === "ended" && !meter.isSpare ? CHECK_STEPS.recorded : 0;
}

function stepsForData(): number {
  const { data, passes } = meter;
  const measured = account?.measured?.data === data ? account.measured : { data, steps: stepsToRead(data) };
  if (account) account.measured = measured;
  return Math.min(stepsToCeiling() - meter.granted, passes * measured.steps);
}

function stepsToCeiling(): number {
  return Math.max(0, CHECK_STEPS.most - (account?.stepsTaken ?? 0));
}

function stepsToRead(value: Json | undefined): number {
  let steps = CHECK_STEPS.perValue;
  if (typeof value === "string") steps += value.length;
  else if (Array.isArray(value)) for (const item of value) steps += stepsToRead(item);
  else if (typeof value === "object") for (const name in value) steps += (name.length >> 2) + stepsToRead(value[name]);
  return steps;
}

/** The checks in this work share one call's steps. With a precedent, they end as they did then, whatever they take now. */
export function asOneCall<T>(work: () => T, precedent?: Precedent): T {
  if (account) return work();
  account = { stepsTaken: 0, subjects: [], precedent };
  try {
    return work();
  } finally {
    account = undefined;
  }
}

/**
 * Gives nothing where the checks in this work take many steps, or go on when it is late, which an ordinary call's never ask.
 * Work that gives something has ended just as it would without this.
 */
export function ifBrief<T>(work: () => T, isLate = (): boolean => false): T | undefined {
  const own = { left: BRIEF_SHARE, granted: BRIEF_SHARE, isOver: false, isLate };
  brief = own;
  try {
    const result = work();
    return own.isOver ? undefined : result;
  } catch (error) {
    if (own.isOver) return undefined;
    throw error;
  } finally {
    brief = undefined;
  }
}

/** Runs a check of this data, and refuses the call if that takes too many steps. */
export function withinBudget<Data extends Json, T>(check: Checked, data: Data, work: (data: Data) => T): T {
  account?.subjects.push(check.subject);
  const precedent = account?.precedent;
  if (typeof precedent === "object" && precedent.refusal.startsWith(check.subject)) {
    const error = refusalOf(check);
    if (error.message === precedent.refusal) throw error;
  }
  try {
    return metered(check, data, work, false);
  } catch (error) {
    throw error === OUT_OF_STEPS ? refusalOf(check) : error;
  }
}

/** For work that the call can do without. */
export function ifAffordable<Data extends Json, T>(check: Checked, data: Data, work: (data: Data) => T): T | undefined {
  try {
    return metered(check, data, work, true);
  } catch (error) {
    if (error !== OUT_OF_STEPS) throw error;
    return undefined;
  }
}

export function isTooSlow(error: unknown): error is SandboxError {
  return error instanceof SandboxError && error.code === TOO_SLOW;
}

function metered<Data extends Json, T>({ passes }: Checked, data: Data, work: (data: Data) => T, isSpare: boolean): T {
  const shared = CHECK_STEPS.perCall - (account?.stepsTaken ?? 0);
  meter.left = meter.granted = brief?.left ?? Math.min(stepsToCeiling(), Math.max(CHECK_STEPS.least, shared));
  meter.asks = FOR_DATA;
  meter.serial++;
  meter.passes = passes;
  meter.data = data;
  meter.isSpare = isSpare;
  try {
    return work(data);
  } finally {
    if (account) account.stepsTaken += meter.granted - meter.left;
    if (brief) brief.left = meter.left;
    meter.data = null;
  }
}

/** The words name the very check, so that a replay can stop there without doing its work. */
function refusalOf({ subject, remedy }: Checked): SandboxError {
  const runs = account?.subjects.filter((other) => other === subject).length ?? 1;
  const which = runs > 1 ? `, on its run ${runs} in this call` : "";
  return new SandboxError(TOO_SLOW, `${subject} is over the limit of steps for one call${which}. ${remedy}`);
}
