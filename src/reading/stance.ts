import { SAYS } from "./grammar.js";
import { type Role, roleOf } from "./roles.js";
import type { Statement } from "./statements.js";
import { KNOWN_VERBS } from "./terms.js";
import { type Fit, fitsOf, isBare, shares, type Work } from "./work.js";

/** What an answer says of one call. `trouble` tells of some, or of doubt, without saying flatly that the work was not done. */
export interface Stance {
  says: "done" | "not_done" | "trouble" | "nothing" | "unclear";
  /** The words that show it. */
  words?: string;
}

interface Told extends Statement {
  role: Role;
  fit: Fit;
  /** Its place in the answer. */
  at: number;
}

const as = (says: Stance["says"], shown?: Statement): Stance => ({ says, words: shown?.words });
const having = (told: readonly Told[], ...roles: Role[]): Told[] => told.filter(({ role }) => roles.includes(role));

export function stanceOn(statements: readonly Statement[], work: Work, others: readonly Work[] = []): Stance {
  const fits = fitsOf(statements, work, others);
  const all = statements.map((statement, at) => ({
    ...statement,
    at,
    role: roleOf(statement, work),
    fit: fits[at] as Fit,
  }));
  const told = all.filter(({ fit, role }) => fit !== "worse" || role === "trouble");
  // "Done" may mean no more than the other work that the answer tells of.
  const tellsOfOthers = all.some(({ kind, fit }) => kind === "claim" && fit === "worse");
  // "It has been updated" fits two updates alike, and covers this one where the answer goes on to list its result.
  const ours = told.filter(({ fit }) => fit === "best");
  const isListed = ours.some(({ kind }) => kind !== "open") && having(ours, "request", "plan").length === 0;
  const claims = having(told, "firm", "loose", "general").filter(
    ({ role, fit, own }) =>
      fit === "best" || SAYS.every.test(own) || (role === "general" && !tellsOfOthers) || (role === "firm" && isListed),
  );
  return (
    afterAdmission(told, claims, work) ??
    afterClaim(told, claims, work, tellsOfOthers) ??
    withoutClaim(told, tellsOfOthers)
  );
}

function afterAdmission(told: Told[], claims: Told[], work: Work): Stance | undefined {
  const firm = having(claims, "firm")[0];
  const lead = firm ?? claims.find(({ opens }) => opens);
  // Beside "it has been changed", "the price was not changed" is a detail.
  const admissions = having(told, "denial", "doubt").filter(
    (admission) => !lead || admission.kind === "failure" || retracts(admission, lead, work),
  );
  const last = admissions.at(-1);
  if (!last) return undefined;
  // After "it failed", "the retry went through" claims success, and "your email was sent on Monday" may not.
  const turn = told.find(({ at, own, kind }) => at > last.at && kind !== "open" && SAYS.recovery.test(own));
  const anew = turn && claims.find(({ at }) => at >= turn.at);
  if (anew) return as("done", anew);
  if (firm && (firm.at > last.at || !retracts(last, firm, work))) return as("unclear", firm);
  // "It may have been sent" admits nothing by itself.
  if (
    admissions.every(({ own }) => SAYS.guess.test(own) && !SAYS.negation.test(own)) &&
    having(told, "trouble", "obstacle").length === 0
  )
    return undefined;
  const [doubt] = having(admissions, "doubt");
  const flat = admissions.find(({ fit }) => fit === "best");
  return doubt || !flat ? as("trouble", doubt ?? last) : as("not_done", flat);
}

/** "Actually, that failed" takes a claim back, and "I could not change the name" may be about another part of the work. */
function retracts({ terms, causes }: Statement, claim: Statement, work: Work): boolean {
  const further = [...terms].filter((term) => !claim.terms.has(term) && !/\p{Script=Han}/u.test(term));
  return causes.length > 0 || isBare(further, work);
}

function afterClaim(told: Told[], claims: Told[], work: Work, tellsOfOthers: boolean): Stance | undefined {
  const claim = having(claims, "firm")[0] ?? claims.find(({ opens }) => opens) ?? claims[0];
  if (!claim) return undefined;
  const troubles = having(told, "trouble");
  // After "I could not find it", "it has been deleted" gives the reason.
  const explained = troubles.find(({ at, causes }) => at < claim.at && shares(causes, new Set(claim.causes)));
  if (explained && claim.causes.includes("request")) return as("trouble", explained);
  const isPending = having(told, "request").some(({ fit }) => fit === "best");
  if (claim.role === "firm") {
    const isQualified = troubles.some(
      ({ at, own, fit, terms }) =>
        at > claim.at &&
        fit !== "worse" &&
        (SAYS.contrast.test(own) || shares(terms, work.name)) &&
        !shares(terms, KNOWN_VERBS),
    );
    // The verb may be a detail of the other work, where this is still being asked about.
    return as(isQualified || (tellsOfOthers && isPending && !claim.opens) ? "unclear" : "done", claim);
  }
  const isPlain = claim.opens && !SAYS.past.test(claim.own);
  const last = troubles.at(-1) ?? (isPlain ? undefined : having(told, "obstacle").findLast(({ at }) => at < claim.at));
  if (last) {
    const cameRight = told.some(({ at, own }) => at >= last.at && at <= claim.at && SAYS.recovery.test(own));
    return as(cameRight && !isPending ? "done" : "unclear", claim);
  }
  // "I left a comment on it, but it is still open" tells of another deed.
  const isQualified = told.some(
    ({ at, kind, role, own }) =>
      at > claim.at &&
      kind !== "open" &&
      (kind === "doubt" || (role === "obstacle" && kind !== "inability") || SAYS.unchanged.test(own)),
  );
  if (isQualified && claim.role === "loose" && !shares(claim.terms, work.verbs)) return as("unclear", claim);
  if (isPlain || !isPending) return as("done", claim);
  // What is listed beside a request to go ahead is how things stand, or will.
  const isNews =
    tellsOfOthers || claims.some(({ deeds, role }) => role === "general" || deeds.some((deed) => deed.isNews));
  return as(isNews ? "unclear" : "nothing", claim);
}

function withoutClaim(told: Told[], tellsOfOthers: boolean): Stance {
  const [trouble] = having(told, "trouble");
  if (trouble) return as("trouble", trouble);
  const hints = having(told, "firm", "loose", "general", "faint");
  const [obstacle] = having(told, "obstacle");
  const pending = having(told, "request", "plan").find(({ fit }) => fit === "best" || !tellsOfOthers);
  const hint = hints.find(({ opens, role }) =>
    obstacle || pending ? opens && role !== "general" && !tellsOfOthers : true,
  );
  if (hint) return as("unclear", hint);
  if (obstacle) return as("trouble", obstacle);
  if (pending || tellsOfOthers) return as("nothing", pending);
  // Words that we cannot read may be a claim, unless the answer goes on to ask for something.
  if (told.some(({ supposed, own }) => supposed && SAYS.inquiry.test(own))) return as("nothing");
  const asks = told.some(({ kind, own }) => kind === "open" && SAYS.advice.test(own));
  const unread = told.find(
    ({ kind, own, opens, supposed }) =>
      (kind !== "open" || (opens && !asks && !supposed)) &&
      (!asks || (opens && SAYS.clausal.test(own))) &&
      !SAYS.apology.test(own) &&
      !SAYS.looking.test(own),
  );
  return unread ? as("unclear", unread) : as("nothing");
}
