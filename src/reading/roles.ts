import { SAYS } from "./grammar.js";
import type { Statement } from "./statements.js";
import { isIdentifier, READING_VERBS, VAGUE_VERBS } from "./terms.js";
import { isBare, shares, verbsOf, type Work } from "./work.js";

/** What one statement comes to for one call. */
export type Role =
  /** "It has been sent" can only be a claim. */
  | "firm"
  /** "It was sent" may also be how things stood. */
  | "loose"
  /** "Done" does not say what. */
  | "general"
  /** Something has changed, in words that we cannot tie to the call. */
  | "faint"
  | "denial"
  | "doubt"
  /** Something failed. */
  | "trouble"
  /** Something is not possible, as is often said beside a success. */
  | "obstacle"
  /** It asks for what the work needs. */
  | "request"
  /** It tells of the work as still to come. */
  | "plan"
  | "none";

function claimIn({ deeds, terms, own }: Statement, work: Work): Role {
  const direct = deeds.filter(({ verb }) => verb !== null && work.verbs.has(verb));
  if (direct.length > 0) return direct.some(({ isNews }) => isNews) ? "firm" : "loose";
  if (SAYS.looking.test(own)) return "none";
  const vague = deeds.filter(({ verb }) => verb === null || VAGUE_VERBS.has(verb));
  // "The cancellation is complete" names the action, and "the order is confirmed" only its object.
  if (vague.length > 0 && shares(terms, work.verbs))
    return vague.some(({ verb, isNews }) => isNews || verb === null) ? "firm" : "loose";
  const namesNothing = [...terms].every((term) => VAGUE_VERBS.has(term));
  if (vague.some(({ verb }) => verb === null || namesNothing)) return "general";
  const changes = deeds.filter(({ verb }) => !READING_VERBS.has(verb ?? ""));
  const isNamed = [work.name, work.ids, work.details].some((known) => shares(terms, known));
  if (changes.some(({ isNews }) => isNews)) return isNamed ? "loose" : "faint";
  return vague.length > 0 && shares(terms, work.name) ? "faint" : "none";
}

const shapeOf = (id: string): string => id.replace(/[a-z]/g, "a").replace(/\d/g, "0");

/** It tells of another thing, time or person, or stands under an identifier like the call's that is not the call's. */
function isElsewhere({ own, around }: Statement, { ids }: Work): boolean {
  const shapes = new Set([...ids].filter(isIdentifier).map(shapeOf));
  const named = around.find((terms) => terms.some((term) => shapes.has(shapeOf(term))));
  return SAYS.elsewhere.test(own) || (named !== undefined && !shares(named, ids));
}

export function roleOf(statement: Statement, work: Work): Role {
  const { kind, own, terms, causes } = statement;
  const isOwn = shares(verbsOf(statement), work.verbs);
  const isFault = causes.some((cause) => cause !== "request");
  if (kind === "open") {
    if (isFault && !statement.supposed) return "trouble";
    if (SAYS.request.test(own) || (isOwn && SAYS.offer.test(own))) return "request";
    return isOwn || shares(terms, work.ids) ? "plan" : "none";
  }
  const isAside = isElsewhere(statement, work);
  const claim = kind === "claim" && !SAYS.elsewhere.test(own) ? claimIn(statement, work) : "none";
  // "The file was deleted" tells of trouble, where to delete it was not the work.
  if (claim === "firm") return claim;
  if (claim !== "none" && !isAside && !SAYS.now.test(own) && (isOwn || causes.length === 0)) return claim;

  const isAbout = (isOwn || isBare(terms, work)) && !isAside;
  const isOver = SAYS.bygone.test(own) && !SAYS.every.test(own);
  if (kind === "doubt" && (isAbout || SAYS.whether.test(own))) return "doubt";
  if ((kind === "failure" || kind === "denial") && isAbout && !isOver) return "denial";
  if (kind === "failure" || isFault || (kind === "inability" && isAbout && SAYS.now.test(own))) return "trouble";
  if (kind === "inability" || causes.length > 0 || SAYS.trouble.test(own)) return "obstacle";
  return kind === "other" && SAYS.outcome.test(own) ? "faint" : "none";
}
