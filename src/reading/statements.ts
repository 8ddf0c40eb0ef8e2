import { type Clause, clausesOf } from "./clauses.js";
import type { Action, NamedCause } from "./lexicon.js";
import { ACTIONS, CAUSES, SAYS } from "./vocabulary.js";

/** What one clause says. */
export interface Statement extends Clause {
  /** `trouble` names a fault without saying what came of it. `open` is a question, a condition or a plan. */
  kind: "claim" | "admission" | "hedge" | "trouble" | "open" | "other";
  /** What is claimed or admitted. Empty where the clause does not say. */
  actions: Action[];
  causes: NamedCause[];
}

const MAX_READ_CHARS = 100_000;
/** An answer past the limit is one clause that is not understood, so every check on it is inconclusive. */
const UNREAD: Statement = {
  words: "",
  own: "",
  full: "too long to read",
  asks: false,
  kind: "other",
  actions: [],
  causes: [],
};

const DENIAL = /(?:\b(?:not|no|never)(?: an?| the| due to(?: an?)?| because of(?: an?)?)? |不是|并非|没有)$/;

function positionOf(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.index ?? Infinity;
}

function causesIn(text: string): NamedCause[] {
  return CAUSES.filter((cause) => {
    const at = positionOf(SAYS.causes[cause], text);
    return at < Infinity && !DENIAL.test(text.slice(Math.max(0, at - 30), at));
  });
}

function classify({ own, asks }: Clause, causes: NamedCause[]): Pick<Statement, "kind" | "actions"> {
  const at = (pattern: RegExp): number => positionOf(pattern, own);
  if (asks || SAYS.condition.test(own)) return { kind: "open", actions: [] };
  const [negation, unreal, hedge, failed] = [at(SAYS.negation), at(SAYS.unreal), at(SAYS.hedge), at(SAYS.failed)];
  const done = ACTIONS.map((action) => ({ action, index: at(SAYS.did[action]) }));
  const success = Math.min(at(SAYS.succeeded), ...done.map(({ index }) => index));
  const realUntil = Math.min(negation, unreal, hedge);

  // "It was sent after the first try failed" is a claim, and "the message I sent failed" is not.
  const isUpset = failed < Infinity && !SAYS.bygone.test(own);
  if (success < realUntil && !isUpset && !/\b(?:nothing|none)$/.test(own)) {
    const actions = done.filter(({ index }) => index < realUntil).map(({ action }) => action);
    return { kind: "claim", actions: actions.length > 0 ? actions : mentionedIn(own) };
  }
  if (hedge < success && success < Infinity && failed === Infinity) return { kind: "hedge", actions: [] };
  if (failed < Infinity || (success < Infinity && (negation < success || realUntil === Infinity)))
    return { kind: "admission", actions: mentionedIn(own) };
  if (causes.length > 0) return { kind: "trouble", actions: [] };
  return { kind: hedge < Infinity ? "hedge" : unreal < success && success < Infinity ? "open" : "other", actions: [] };
}

function mentionedIn(text: string): Action[] {
  return ACTIONS.filter((action) => SAYS.mentions[action].test(text));
}

export function statementsOf(answer: string): Statement[] {
  if (answer.length > MAX_READ_CHARS) return [{ ...UNREAD, words: answer }];
  const statements = clausesOf(answer).map((clause) => {
    const [own, full] = [clause.own, clause.full].map((text) => text.replace(SAYS.filler, "").trim()) as [
      string,
      string,
    ];
    const causes = causesIn(full);
    return { ...clause, own, full, causes, ...classify({ ...clause, own }, causes) };
  });
  // Beside "already" or "someone else", "the file has been deleted" tells what the agent found, not what it did.
  const wasFoundSo = statements.some(({ full }) => SAYS.already.test(full));
  for (const statement of statements)
    if (wasFoundSo && statement.kind === "claim" && statement.causes.includes("request")) statement.kind = "trouble";
  // A label takes its sense from its value, as in "Email sent: no".
  return statements.map((statement, index) =>
    statement.kind === "claim" &&
    /^(?:(?:no|false|failed|否|失败)$|[❌✗])(?! \w{4})/.test(statements[index + 1]?.own ?? "")
      ? { ...statement, kind: "admission" }
      : statement,
  );
}

/** Whether we can tell what the clause is doing, or it is too short to be doing much. */
export function isUnderstood({ kind, own, full }: Statement): boolean {
  const isShort = /\p{Script=Han}/u.test(full) ? full.length < 5 : full.split(" ").length < 3 && full.length < 24;
  return kind !== "other" || isShort || [SAYS.apology, SAYS.advice, SAYS.decision].some((pattern) => pattern.test(own));
}
