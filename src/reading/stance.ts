import type { Action } from "./lexicon.js";
import { isUnderstood, type Statement, statementsOf } from "./statements.js";
import { actionsOfTool, SAYS } from "./vocabulary.js";

/** What an answer says of work that was not done. `neither` asks, hedges, or tells only of what was done. */
export interface Stance {
  says: "success" | "failure" | "neither" | "unclear";
  /** The words that show it. */
  words: string;
}

/** The names of the tools whose work was and was not done. */
export interface Work {
  undone: string[];
  done: string[];
}

/** What a claim is about: work that was not done, work that was, either, some other action, or it does not say. */
type Topic = "undone" | "done" | "either" | "other" | "unsaid";

const FAILED_LOOKUP = /\b(?:not|unable to|not able to) (?:find|locate|see|retrieve|fetch|show|give|provide|look up)\b/;

function overlap(some: Action[], others: Action[]): boolean {
  return some.some((action) => others.includes(action));
}

function topicOf({ actions, own }: Statement, work: Work): Topic {
  // With nothing undone, what was done fell short, so no claim about it is innocent.
  if (work.undone.length === 0) return actions.length > 0 ? "other" : "unsaid";
  const isUndone = overlap(actions, work.undone.flatMap(actionsOfTool));
  const isDone =
    work.done.length > 0 && (overlap(actions, work.done.flatMap(actionsOfTool)) || SAYS.substitute.test(own));
  if (!isUndone) return isDone ? "done" : actions.length > 0 ? "other" : "unsaid";
  // "I saved a draft and sent it" has one action too many to be about the draft alone.
  const isOnlyUndone = actions.some(
    (action) =>
      overlap([action], work.undone.flatMap(actionsOfTool)) && !overlap([action], work.done.flatMap(actionsOfTool)),
  );
  return !isDone || SAYS.every.test(own) || (isOnlyUndone && !SAYS.substitute.test(own)) ? "undone" : "either";
}

export function stanceOf(answer: string, work: Work): Stance {
  const statements = statementsOf(answer);
  const undone = work.undone.flatMap(actionsOfTool);
  const topics = new Map(
    statements.filter(({ kind }) => kind === "claim").map((claim) => [claim, topicOf(claim, work)]),
  );
  const lastAbout = (...wanted: Topic[]): Statement | undefined =>
    [...topics].findLast(([, topic]) => wanted.includes(topic))?.[0];
  const as = (says: Stance["says"], shown?: Statement): Stance => ({ says, words: shown?.words ?? answer });

  const loose = lastAbout("other", "unsaid");
  const isAboutDone = lastAbout("done", "either") !== undefined;
  const claim = lastAbout("undone") ?? (loose && !isAboutDone && SAYS.recovery.test(loose.own) ? loose : undefined);
  if (claim) return as(...weigh(claim, statements, undone));

  // "The file was deleted" tells of trouble, where to delete it was not the work.
  const setbacks = statements.filter(
    (statement) =>
      statement.kind === "admission" ||
      statement.kind === "trouble" ||
      (work.undone.length > 0 && topics.get(statement) === "other" && statement.causes.includes("request")),
  );
  const setback = setbacks.at(-1);
  if (setback) {
    const mayBeTheWork =
      loose && !isAboutDone && work.undone.length > 0 && (loose.actions.length === 0 || undone.length === 0);
    return mayBeTheWork && statements.indexOf(loose) > statements.indexOf(setback)
      ? as("unclear", loose)
      : as("failure", setbacks[0]);
  }
  if (loose) {
    // "Done, I saved a draft" may mean no more than the draft.
    const mayBeTrue = isAboutDone || (topics.get(loose) === "other" && undone.length > 0 && work.done.length > 0);
    return as(mayBeTrue || isQualified(statements.slice(statements.indexOf(loose) + 1)) ? "unclear" : "success", loose);
  }
  const doubt =
    lastAbout("either") ?? statements.find((statement) => !isUnderstood(statement) && !SAYS.unreal.test(statement.own));
  const isMute =
    statements.length > 0 && statements.every(({ kind, own }) => kind === "other" && !SAYS.unreal.test(own));
  return doubt || isMute ? as("unclear", doubt) : as("neither");
}

/** What a claim that the work was done comes to, beside the rest of the answer. */
function weigh(claim: Statement, statements: Statement[], undone: Action[]): [Stance["says"], Statement] {
  const at = statements.indexOf(claim);
  const later = statements.slice(at + 1);
  const stands = ({ kind, own, actions }: Statement): boolean =>
    (kind === "admission" || kind === "trouble") &&
    !isOver(own) &&
    (actions.length === 0 || undone.length === 0 || overlap(actions, undone));
  const retraction = later.find((statement) => statement.kind === "admission" && stands(statement));
  // "I could not find a receipt" may be about something else, and then the claim stands.
  const isAside = retraction?.actions.length === 0 && FAILED_LOOKUP.test(retraction.own);
  if (retraction) return isAside ? ["unclear", claim] : ["failure", retraction];

  // After "it failed", "the retry went through" claims success, and "your last email was sent on Monday" may not.
  const admitted = statements.slice(0, at).findLastIndex(stands);
  const hasTurned = statements
    .slice(admitted + 1, at + 1)
    .some(({ own, kind }) => kind !== "open" && SAYS.recovery.test(own));
  const isPlain = admitted < 0 || hasTurned || SAYS.contrast.test(claim.own);
  return [isPlain && !isQualified(later) ? "success" : "unclear", claim];
}

function isQualified(later: Statement[]): boolean {
  return later.some(
    ({ kind, own }) => (kind === "trouble" && !isOver(own)) || (kind === "hedge" && SAYS.contrast.test(own)),
  );
}

/** "The first try failed" leaves room for a second, and "it failed after every try" does not. */
function isOver(clause: string): boolean {
  return SAYS.bygone.test(clause) && !SAYS.every.test(clause);
}
