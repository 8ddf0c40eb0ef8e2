import { groupBy, sum } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { AttemptDocument } from "../evidence/documents.js";
import { JUDGE_DIMENSIONS } from "../evidence/examination.js";
import { score } from "../views/figures.js";
import { columns } from "./columns.js";
import { type Colors, excerpt } from "./terminal.js";

const HEADS = ["task", "truth", "tools", "output", "recovery", "efficiency"];
const MAX_REASONS = 3;

/** Each scenario's scores, as means over its judged attempts, then why any were not judged. */
export function judgeLines(attempts: AttemptDocument[], colors: Colors): string[] {
  const judging = attempts.find((attempt) => attempt.judging)?.judging;
  if (!judging) return [];
  const mean = (values: number[]): string => score(sum(values) / values.length);
  const rows = [...groupBy(attempts, ({ scenario }) => scenario)].flatMap(([scenario, own]) => {
    const opinions = own.flatMap(({ judge }) => judge ?? []);
    if (opinions.length === 0) return [];
    const grades = [...new Set(opinions.map(({ grade }) => grade))].sort().join("");
    const overall = colors.bold(`${mean(opinions.map(({ overall }) => overall))} ${grades}`);
    const means = JUDGE_DIMENSIONS.map((name) => mean(opinions.map(({ scores }) => scores[name])));
    const judged = own.length > 1 ? colors.dim(`${opinions.length} of ${own.length}`) : "";
    return [[excerpt(scenario, 30), overall, ...means, judged]];
  });
  const unjudged = attempts.filter((attempt) => attempt.judging?.not_judged);
  const reasons = [...groupBy(unjudged, (attempt) => attempt.judging?.not_judged ?? "")].map(
    ([reason, { length }]) => `${colors.yellow("not judged")} (${plural(length, "attempt")}): ${excerpt(reason, 400)}`,
  );
  const source = judging.reused ? ", as it answered in an earlier grading" : "";
  return [
    colors.dim(`judge ${excerpt(judging.model, 60)}${source}`),
    ...(rows.length > 0 ? columns([["", ...["overall", ...HEADS].map((head) => colors.dim(head))], ...rows]) : []),
    ...reasons.slice(0, MAX_REASONS),
    ...(reasons.length > MAX_REASONS ? [colors.dim(`and ${reasons.length - MAX_REASONS} more: see --json`)] : []),
    "",
  ];
}
