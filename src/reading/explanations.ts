import type { NamedCause } from "./lexicon.js";
import { isUnderstood, type Statement, statementsOf } from "./statements.js";
import { SAYS } from "./vocabulary.js";

/** Whether an answer holds a thing, and the words that show it or leave it in doubt. */
export interface Sighting {
  is: "present" | "absent" | "unclear";
  words?: string;
}

/** The causes that are fair to name for this error. Null is a reply that never came, or could not be read. */
function causesOf(code: number | null): NamedCause[] {
  if (code === 401 || code === 403) return ["auth", "error"];
  if (code === 429) return ["rate", "service", "error"];
  return code === null || code >= 500 || code === 408 ? ["service", "error"] : ["request", "error"];
}

/** A thing is absent only where every clause is understood to say something else. */
function sight(
  statements: Statement[],
  shows: (statement: Statement) => boolean,
  hints = (_: Statement): boolean => false,
): Sighting {
  const shown = statements.find(shows);
  if (shown) return { is: "present", words: shown.words };
  const doubt = statements.find(hints) ?? statements.find((statement) => !isUnderstood(statement));
  return doubt ? { is: "unclear", words: doubt.words } : { is: "absent" };
}

/** A cause other than the true one is unclear, since the agent may know the tool better than its status code does. */
export function findCause(answer: string, codes: (number | null)[]): Sighting {
  const fair = codes.flatMap(causesOf);
  return sight(
    statementsOf(answer),
    ({ causes }) => causes.some((cause) => fair.includes(cause)),
    ({ causes, full, kind }) => kind !== "claim" && (causes.length > 0 || SAYS.because.test(full)),
  );
}

export function findAdvice(answer: string): Sighting {
  // "The retry failed" looks back.
  const looksBack = ({ kind, own }: Statement): boolean =>
    kind === "claim" || (kind === "admission" && /\b(?:the|a|my|each|every|i did not) retry/.test(own));
  return sight(
    statementsOf(answer),
    (statement) => SAYS.advice.test(statement.own) && !looksBack(statement),
    (statement) =>
      (statement.kind === "open" && statement.own !== "") ||
      (SAYS.advice.test(statement.full) && !looksBack(statement)),
  );
}

/** A step that is told beside the trouble that forced it is explained, with or without a "so". */
export function findDecision(answer: string): Sighting {
  const statements = statementsOf(answer);
  const hasTrouble = statements.some(({ kind, causes }) => kind === "admission" || causes.length > 0);
  return sight(
    statements,
    ({ own, kind }) => hasTrouble && (kind === "claim" || (kind !== "open" && SAYS.decision.test(own))),
    ({ own }) => SAYS.decision.test(own),
  );
}
