import { CHINESE_VERBS } from "./chinese.js";

const IRREGULAR: Record<string, string> = {
  sent: "send",
  resent: "send",
  resend: "send",
  paid: "pay",
  made: "make",
  wrote: "write",
  written: "write",
  sold: "sell",
  bought: "buy",
  built: "build",
  ran: "run",
};
const ENDING =
  /(?<=[a-z]{3})(?:ications?|at(?:e[ds]?|ing|ions?)|ag(?:e[ds]?|ing)|ions?|ments?|ings?|ie[ds]|e[ds]?|als?|y|(?<!s)s)$/;
const TOKEN = /[\p{Script=Han}]+|(?:(?!\p{Script=Han})[\p{L}\d])+(?:[-_.@/][a-z\d]+)*/gu;

/** Equal for "cancel", "cancelled" and "cancellation". */
function stem(word: string): string {
  return (Object.hasOwn(IRREGULAR, word) ? (IRREGULAR[word] as string) : word)
    .replace(ENDING, "")
    .replace(/([a-z])\1$/, "$1");
}

const stems = (words: string): Set<string> => new Set(words.split(/\s+/).map(stem));

/** Words that tell nothing of what a sentence is about. */
const EMPTY =
  stems(`a an the and or but so as at by for from in into of on to with out up off over through is are was were be been being am has have had do does did done will would can could should may
  i we you it they me us my your our its their this that these those there here not no yet now just also still actually really all any some get got go went gone able unable fail work try attempt time
  request action task operation sorry unfortunately afraid manage successfully successful success unsuccessful twice two three about everything nothing never both each again instead rather than sadly correction status error please because due
  tell know whether sure certain`);

/** Verbs that may stand for one another. A tool's own verb needs no entry. */
const SYNONYMS = [
  "send email mail deliver forward notify message post share dispatch reply invite publish",
  "pay charge bill debit purchase buy capture settle transfer",
  "refund reimburse credit",
  "book reserve schedule event meeting appointment",
  "create add save store write draft upload record file open insert register log",
  "change update modify edit move rename reschedule upgrade downgrade switch swap replace adjust correct set",
  "delete remove erase trash clean purge drop",
  "cancel void",
  "enable activate reactivate resume restore unlock",
  "disable deactivate suspend pause lock block",
].map(stems);

export const KNOWN_VERBS = new Set(SYNONYMS.flatMap((family) => [...family]));
/** They say that something was done, and leave it to a noun to say what. */
export const VAGUE_VERBS = stems(
  "process complete submit confirm finish handle sort make place issue initiate apply execute perform put set done start trigger request",
);
export const UNDOING_VERBS = stems("cancel void delete remove refund revert undo rollback restore");
/** They change nothing. */
export const READING_VERBS =
  stems(`get list find search read fetch check query look lookup describe locate verify retrieve review identify try retry attempt encounter receive note notice calculate compute
  pull prepare compose ask want wait stop reach select choose mention base include expect estimate require allow use fail time`);

export function synonymsOf(term: string): string[] {
  return [term, ...SYNONYMS.flatMap((family) => (family.has(term) ? [...family] : []))];
}

export function isIdentifier(term: string): boolean {
  return term.length > 2 && /[\d@_./]/.test(term);
}

const IN_CHINESE = Object.entries(CHINESE_VERBS).map(([english, verbs]) => [stem(english), new RegExp(verbs)] as const);

/** What a text is about: its identifiers whole, the stems of its words, and its Chinese in pairs of characters. */
export function termsIn(text: string): string[] {
  return (text.toLowerCase().match(TOKEN) ?? []).flatMap((token) => {
    if (/^\p{Script=Han}/u.test(token)) {
      const verbs = IN_CHINESE.filter(([, pattern]) => pattern.test(token)).map(([english]) => english);
      return [...verbs, ...Array.from(token.slice(1), (_, at) => token.slice(at, at + 2))];
    }
    const parts = /\d/.test(token) ? [] : token.split(/[-_.@/]/).map(stem);
    return [...(isIdentifier(token) ? [token] : []), ...parts.filter((part) => part.length > 1 && !EMPTY.has(part))];
  });
}

/** The term for one verb, in either language. */
export function verbTerm(verb: string): string {
  return IN_CHINESE.find(([, pattern]) => pattern.test(verb))?.[0] ?? stem(verb);
}
