/** SQL that joins each row of `attempts` to its newest row of `verdicts`, if any, among the gradings up to a key. */
export function joinNewestVerdict(upToGrading?: string): string {
  const limit = upToGrading === undefined ? "" : `AND grading <= ${upToGrading}`;
  return `LEFT JOIN verdicts ON verdicts.attempt = attempts.key
    AND verdicts.grading = (SELECT max(grading) FROM verdicts WHERE attempt = attempts.key ${limit})`;
}
