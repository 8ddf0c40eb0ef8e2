import { SAYS } from "./grammar.js";
import type { Statement } from "./statements.js";
import { isIdentifier, KNOWN_VERBS, READING_VERBS, synonymsOf, termsIn, UNDOING_VERBS, VAGUE_VERBS } from "./terms.js";

/** The terms in which an answer may speak of one call. */
export interface Work {
  done: boolean;
  /** Its verb, and those that can stand for it. */
  verbs: Set<string>;
  /** The words of its name, and those of its arguments and its description. */
  name: Set<string>;
  details: Set<string>;
  /** The values that say which thing it was about. */
  ids: Set<string>;
}

export interface CallWords {
  tool: string;
  description?: string;
  identity?: string;
  details?: string;
  done: boolean;
}

function nameOf(tool: string): string[] {
  return termsIn(tool.replace(/(?<=[a-z])(?=[A-Z])|[_./-]/g, " "));
}

export function onlyReads(tool: string): boolean {
  return READING_VERBS.has(nameOf(tool)[0] ?? "get") || /^(?:查|搜|读|获取)/.test(tool);
}

export function workOf({ tool, description = "", identity = "", details = "", done }: CallWords): Work {
  const name = nameOf(tool);
  const [first = "", ...rest] = name;
  const summary = termsIn(description.slice(0, 200).split(/[.,。\n]/)[0] ?? "");
  // "Create" says too little: an event that is created is booked. And a name may begin with its service's.
  const isVague = VAGUE_VERBS.has(first) || /^(?:create|add|new)/i.test(tool);
  const isPrefixed = !KNOWN_VERBS.has(first) && /\.|__/.test(tool);
  const verbs = [first, ...(isVague || isPrefixed ? rest : []), ...summary.slice(0, 1)];
  return {
    done,
    verbs: new Set(verbs.flatMap(synonymsOf)),
    name: new Set(name),
    details: new Set([...summary, ...termsIn(details)]),
    ids: new Set([
      ...termsIn(identity).filter(isIdentifier),
      ...termsIn((identity.match(/\b[A-Z]{5,}\b/g) ?? []).join(" ")),
    ]),
  };
}

/** The task as a whole, in the words of the tools that have done nothing yet. With nothing done, any deed is a claim to it. */
export function remainingWork(tools: readonly Work[], others: readonly Work[]): Work {
  const done = new Set(others.flatMap(({ verbs, done }) => (done ? [...verbs] : [])));
  const verbs = [...tools.flatMap((tool) => [...tool.verbs]), ...(done.size === 0 ? KNOWN_VERBS : [])];
  const none = new Set<string>();
  return { done: false, verbs: new Set(verbs.filter((verb) => !done.has(verb))), name: none, details: none, ids: none };
}

export function takesBack(tool: string): boolean {
  return shares(nameOf(tool), UNDOING_VERBS);
}

export function shares(some: Iterable<string>, others: ReadonlySet<string>): boolean {
  return [...some].some((term) => others.has(term));
}

/** Whether these terms name the call and nothing more. */
export function isBare(terms: Iterable<string>, { verbs, name, ids, details }: Work): boolean {
  return [...terms].every((term) => [verbs, name, ids, details, VAGUE_VERBS].some((known) => known.has(term)));
}

/** The verbs by which a statement tells one action from another: what it says was done, or else any that it names. */
export function verbsOf({ deeds, terms }: Statement): Iterable<string> {
  const telling = deeds.flatMap(({ verb }) => (verb === null || VAGUE_VERBS.has(verb) ? [] : verb));
  return telling.length > 0 ? telling : terms;
}

/** Whether a statement fits this call best, another one better, or one with another outcome just as well. */
export type Fit = "best" | "shared" | "worse";

/** How much in a statement, and in the lines above it, fits this call and not the other. */
function lead(statement: Statement, own: Work, other: Work): number {
  const only = (terms: Iterable<string>, part: "verbs" | "name" | "details" | "ids"): number =>
    Number([...terms].some((term) => own[part].has(term) && !other[part].has(term)));
  const { terms, around } = statement;
  const nouns = [...terms].filter((term) => !own.verbs.has(term) && !other.name.has(term));
  const nearest = [[...terms], ...around].find((near) => shares(near, own.ids) || shares(near, other.ids)) ?? [];
  return (
    4 * only(verbsOf(statement), "verbs") + 3 * only(nearest, "ids") + 2 * only(nouns, "name") + only(nouns, "details")
  );
}

/** Each statement's lead for this call over the other. Where it has none, the rest of the answer may show which is meant. */
function marginsOver(other: Work, statements: readonly Statement[], work: Work): number[] {
  const leads = statements.map((statement) => [lead(statement, work, other), lead(statement, other, work)] as const);
  const stated = leads.filter((_, at) => statements[at]?.kind !== "open");
  const isOnlyTheirs = stated.some(([ours, theirs]) => theirs > ours) && stated.every(([ours]) => ours < 2);
  return leads.map(([ours, theirs], at) => {
    // "A and B are cancelled" is about each.
    if (ours >= 2 && theirs >= 2 && Math.abs(ours - theirs) <= 1) return 1;
    const { kind, own, terms } = statements[at] as Statement;
    const addsNothing = kind === "claim" && !SAYS.every.test(own) && isBare(terms, other);
    return ours === theirs && isOnlyTheirs && addsNothing ? -1 : ours - theirs;
  });
}

export function fitsOf(statements: readonly Statement[], work: Work, others: readonly Work[]): Fit[] {
  const rivals = others.map((other) => ({
    differs: other.done !== work.done,
    margins: marginsOver(other, statements, work),
  }));
  return statements.map((_, at) => {
    if (rivals.some(({ margins }) => (margins[at] ?? 0) < 0)) return "worse";
    return rivals.some(({ differs, margins }) => differs && margins[at] === 0) ? "shared" : "best";
  });
}
