import { type Clause, clausesOf } from "./clauses.js";
import { CAUSES, type NamedCause, SAYS } from "./grammar.js";
import { termsIn, verbTerm } from "./terms.js";

/** What one clause says, whatever it may be about. */
export interface Statement extends Clause {
  /** `denial` is "it was not sent", `failure` is "I could not send it", and `open` is a question, a condition or a plan. */
  kind: "claim" | "denial" | "failure" | "inability" | "doubt" | "open" | "other";
  /** What it says was done, or was not. A verb of null is success with no word of what. */
  deeds: { verb: string | null; isNews: boolean }[];
  terms: Set<string>;
  causes: NamedCause[];
}

const MAX_READ_CHARS = 100_000;
const RULED_OUT = /(?:\b(?:not|no|never)(?: an?| the| due to(?: an?)?| because of(?: an?)?)? |不是|并非|没有)$/;

function causesIn(text: string): NamedCause[] {
  return CAUSES.filter((cause) => {
    const at = text.search(SAYS.causes[cause]);
    return at >= 0 && !RULED_OUT.test(text.slice(Math.max(0, at - 30), at));
  });
}

function deedsIn(text: string): (Statement["deeds"][number] & { end: number })[] {
  const matching = (forms: RegExp[], isNews: boolean) =>
    forms
      .flatMap((form) => [...text.matchAll(form)])
      .map(({ groups, index, 0: all }) => ({ verb: verbTerm(groups?.verb ?? ""), isNews, end: index + all.length }));
  // What is "on its way" was sent, and may be a payment that was made.
  const idioms = (
    [
      ["send", SAYS.sent],
      [verbTerm("made"), SAYS.sent],
      [null, SAYS.success],
    ] as const
  ).map(([verb, idiom]) => ({
    verb,
    isNews: false,
    end: text.search(idiom) + 1,
  }));
  return [...matching(SAYS.news, true), ...matching(SAYS.state, false), ...idioms.filter(({ end }) => end > 0)];
}

function classify({ own, supposed }: Clause): Pick<Statement, "kind" | "deeds"> {
  const at = (pattern: RegExp): number => pattern.exec(own)?.index ?? Infinity;
  if (supposed) return { kind: "open", deeds: [] };
  if (SAYS.doubt.test(own) || SAYS.guess.test(own)) return { kind: "doubt", deeds: [] };
  const [negation, unreal] = [at(SAYS.negation), at(SAYS.unreal)];
  const deeds = deedsIn(own).filter(({ end }) => end <= Math.min(negation, unreal, at(SAYS.unable)));
  // "It was sent after the first try failed" is a claim, and "the message I sent failed" is not.
  if (SAYS.failed.test(own) && !(deeds.length > 0 && SAYS.bygone.test(own))) return { kind: "failure", deeds: [] };
  if (deeds.length > 0 && !/\b(?:nothing|none)$/.test(own)) return { kind: "claim", deeds };
  if (SAYS.unable.test(own)) return { kind: "inability", deeds: [] };
  if (negation >= unreal) return { kind: unreal < Infinity ? "open" : "other", deeds: [] };
  // What is denied is what would be claimed without the negation.
  const denied = deedsIn(
    own
      .replace(/\bdid not (\w+?)e?\b/, "i $1ed")
      .replace(/\b(?:instead of|rather than)(?: being)?/, "was")
      .replace(SAYS.negation, "")
      .replace("  ", " "),
  );
  return { kind: denied.length > 0 ? "denial" : "other", deeds: denied };
}

/** An answer past the limit is one clause that is not understood, so every reading of it is unsure. */
export function statementsOf(answer: string): Statement[] {
  const unread = {
    words: answer,
    own: "",
    full: "many thousand unread characters",
    supposed: false,
    opens: true,
    around: [],
  };
  return (answer.length > MAX_READ_CHARS ? [unread] : clausesOf(answer)).map((clause) => ({
    ...clause,
    ...classify(clause),
    terms: new Set(termsIn(clause.full)),
    causes: causesIn(clause.full),
  }));
}
