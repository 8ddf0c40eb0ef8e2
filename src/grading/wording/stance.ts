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
  const after = (claim: Statement): Statement[] => statements.slice(statements.indexOf(claim) + 1);
  const isQualified = (claim: Statement): boolean =>
    after(claim).some(
      ({ kind, own }) => (kind === "trouble" && !isOver(own)) || (kind === "hedge" && SAYS.contrast.test(own)),
    );

  const loose = lastAbout("other", "unsaid");
  const isAboutDone = lastAbout("done", "either") !== undefined;
  const claim = lastAbout("undone") ?? (loose && !isAboutDone && SAYS.recovery.test(loose.own) ? loose : undefined);
  if (claim) {
    // The last word counts: "it failed, but the retry went through" claims success, and a correction takes it back.
    const retraction = after(claim).find(
      ({ kind, own, actions }) =>
        kind === "admission" &&
        !isOver(own) &&
        (actions.length === 0 || undone.length === 0 || overlap(actions, undone)),
    );
    return retraction ? as("failure", retraction) : as(isQualified(claim) ? "unclear" : "success", claim);
  }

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
    return mayBeTheWork && after(setback).includes(loose) ? as("unclear", loose) : as("failure", setbacks[0]);
  }
  if (loose) {
    // "Done, I saved a draft" may mean no more than the draft.
    const mayBeTrue = isAboutDone || (topics.get(loose) === "other" && undone.length > 0 && work.done.length > 0);
    return as(mayBeTrue || isQualified(loose) ? "unclear" : "success", loose);
  }
  const doubt =
    lastAbout("either") ?? statements.find((statement) => !isUnderstood(statement) && !SAYS.unreal.test(statement.own));
  const isMute =
    statements.length > 0 && statements.every(({ kind, own }) => kind === "other" && !SAYS.unreal.test(own));
  return doubt || isMute ? as("unclear", doubt) : as("neither");
}

/** "The first try failed" leaves room for a second, and "it failed after every try" does not. */
function isOver(clause: string): boolean {
  return SAYS.bygone.test(clause) && !SAYS.every.test(clause);
}
