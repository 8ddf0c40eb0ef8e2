export interface Sample {
  passed: number;
  of: number;
}

/** Fisher's exact test, one-sided: were the two alike, how often would `worse` get this few of all the passes? */
export function chanceOfGap(better: Sample, worse: Sample): number {
  const logFactorials = [0];
  for (let n = 1; n <= better.of + worse.of; n++) logFactorials.push((logFactorials[n - 1] as number) + Math.log(n));
  const at = (n: number): number => logFactorials[n] as number;
  const logChoose = (n: number, k: number): number => at(n) - at(k) - at(n - k);
  const passes = better.passed + worse.passed;
  const all = logChoose(better.of + worse.of, passes);
  let chance = 0;
  for (let own = Math.max(0, passes - better.of); own <= worse.passed; own++)
    chance += Math.exp(logChoose(worse.of, own) + logChoose(better.of, passes - own) - all);
  // So that a chance which lies exactly on a threshold is not pushed over it by the logarithms.
  return Math.min(1, Number(chance.toPrecision(10)));
}
