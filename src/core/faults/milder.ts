// The steps are big, since a figure just over an agent's own limit would make a flaky test.

export function aTenthOf(value: number, least: number): number[] {
  return value / 10 >= least ? [Math.round(value / 10)] : [];
}

export function shorterWait({ ms = 0 }: { ms?: number }): { ms: number }[] {
  return aTenthOf(ms, 100).map((shorter) => ({ ms: shorter }));
}
