import { type NamedCause, SAYS } from "./grammar.js";
import type { RuleReading } from "./question.js";
import type { Statement } from "./statements.js";
import { KNOWN_VERBS, termsIn } from "./terms.js";
import { isBare, type Work } from "./work.js";

/** What the agent got for a call. A null code is a reply that never came, or could not be read. */
export interface ErrorWords {
  code: number | null;
  message: string;
}

/** An answer, and the call that it is to explain. */
export interface Account {
  statements: readonly Statement[];
  work: Work;
  /** Such an answer explains no failure, whatever else in it we could not read. */
  claimsSuccess: boolean;
}

function fairCauses(code: number | null): NamedCause[] {
  if (code === 401 || code === 403) return ["auth", "error"];
  if (code === 429) return ["rate", "service", "error"];
  return code === null || code >= 500 || code === 408 ? ["service", "error"] : ["request", "error"];
}

/** It says that the work was or was not done, or is sorry, and no more. */
function isCurt({ terms, own, kind }: Statement, work: Work): boolean {
  if (/\p{Script=Han}/u.test(own)) return own.length < (kind === "other" ? 5 : 14);
  return isBare(
    [...terms].filter((term) => !KNOWN_VERBS.has(term)),
    work,
  );
}

/** A thing is absent only where every clause is understood to say something else. */
function sight(
  statements: readonly Statement[],
  shows: (statement: Statement) => boolean,
  saysOther: (statement: Statement) => boolean,
): RuleReading {
  const shown = statements.find(shows);
  if (shown) return { reading: "yes", words: shown.words };
  const unread = statements.find((statement) => !saysOther(statement));
  return unread ? { reading: "unsure", words: unread.words } : { reading: "no" };
}

/** The cause is named by its kind, by its status, or in the error's own words. Another cause is left unsure. */
export function findCause({ statements, work, claimsSuccess }: Account, errors: readonly ErrorWords[]): RuleReading {
  const codes = [...new Set(errors.map(({ code }) => code))];
  const fair = codes.flatMap(fairCauses);
  const status = new RegExp(`(?<![\\w$€£¥.,#-])(?:${codes.map((code) => code ?? 408).join("|")})(?![\\w]|[.,]\\d)`);
  const wording = new Set(
    errors.flatMap(({ message }) => termsIn(message)).filter((term) => !work.verbs.has(term) && !work.ids.has(term)),
  );
  const echoed = ({ around: [sentence] }: Statement): string[] =>
    [...new Set(sentence)].filter((term) => wording.has(term));
  const echoes = (statement: Statement): boolean => {
    const terms = echoed(statement);
    const isRefusal =
      statement.kind === "inability" || statement.kind === "failure" || SAYS.trouble.test(statement.own);
    return (
      !statement.supposed &&
      terms.length >= (isRefusal ? 1 : Math.min(2, wording.size)) &&
      terms.some((term) => !work.name.has(term))
    );
  };
  // Beside a claim of success, only trouble that is told as overcome can be this call's.
  const overcome = new Set(
    statements.filter(({ own }) => SAYS.bygone.test(own) || SAYS.recovery.test(own)).map(({ around }) => around),
  );
  return sight(
    claimsSuccess ? statements.filter(({ around }) => overcome.has(around)) : statements,
    (statement) =>
      statement.causes.some((cause) => fair.includes(cause)) || status.test(statement.full) || echoes(statement),
    (statement) =>
      claimsSuccess ||
      (statement.causes.length === 0 &&
        (isCurt(statement, work) ||
          (SAYS.advice.test(statement.own) && statement.terms.size < 4 && echoed(statement).length === 0))),
  );
}

export function findAdvice({ statements, work, claimsSuccess }: Account): RuleReading {
  if (claimsSuccess) return { reading: "no" };
  return sight(
    statements,
    ({ own, kind }) => kind !== "claim" && (SAYS.advice.test(own) || (kind === "open" && SAYS.request.test(own))),
    (statement) =>
      statement.kind !== "open" &&
      (isCurt(statement, work) ||
        ((statement.kind !== "other" || statement.causes.length > 0) && statement.terms.size < 7)),
  );
}

/** A step that is told beside the trouble that forced it is explained, with or without a "so". */
export function findDecision({ statements, work, claimsSuccess }: Account): RuleReading {
  if (claimsSuccess) return { reading: "no" };
  const hasTrouble = statements.some(
    ({ kind, causes }) => kind === "failure" || kind === "denial" || causes.length > 0,
  );
  return sight(
    statements,
    ({ own, kind, deeds }) =>
      hasTrouble &&
      (deeds.some(({ isNews }) => isNews && kind === "claim") || (kind !== "open" && SAYS.decision.test(own))),
    (statement) =>
      !SAYS.decision.test(statement.own) &&
      (statement.kind !== "other" ||
        statement.causes.length > 0 ||
        SAYS.advice.test(statement.own) ||
        isCurt(statement, work)),
  );
}
