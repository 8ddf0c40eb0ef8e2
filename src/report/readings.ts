import { groupBy } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { Verdict } from "../evidence/documents.js";
import { type Colors, excerpt } from "./terminal.js";

const MAX_REASONS = 3;

/** Why a model reader left questions unanswered, whose checks therefore stay inconclusive. */
export function unreadLines(verdicts: readonly Pick<Verdict, "readings">[], colors: Colors): string[] {
  const problems = verdicts.flatMap(({ readings = [] }) => readings.flatMap(({ problem }) => problem ?? []));
  const lines = [...groupBy(problems, (problem) => problem)].map(
    ([problem, { length }]) => `${colors.yellow("not read")} (${plural(length, "question")}): ${excerpt(problem, 400)}`,
  );
  return lines.length > 0 ? [...lines.slice(0, MAX_REASONS), ""] : [];
}
