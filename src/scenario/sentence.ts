import { messageOf } from "../core/errors.js";
import { nearest } from "../core/nearest.js";

const FORMS = {
  contains: "output contains X",
  omits: "output does not contain X",
  matches: "output matches REGEX",
  mentions: "some answer matches REGEX",
  once: "no repeated TOOL calls",
  calls: "calls TOOL",
  never: "never calls TOOL",
  judge: "judge: QUESTION",
};

export interface Sentence {
  form: keyof typeof FORMS;
  /** The text, regular expression, tool or question. */
  subject: string;
}

const GRAMMAR = Object.entries(FORMS).map(([form, words]) => ({
  form: form as Sentence["form"],
  pattern: new RegExp(
    `^${words
      .replace(": ", "\\s*[:：]\\s*")
      .replaceAll(" ", "\\s+")
      .replace(/REGEX|QUESTION|X/, "(\\S.*)")
      .replace("TOOL", "(\\S+)")}$`,
    "is",
  ),
}));

const QUOTED = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’|「([^」]*)」|`([^`]*)`)$/;
const QUOTED_LIST = /^["'“‘`].*["'”’`](?:,|,? (?:or|and|nor)) ["'“‘`].*["'”’`]$/i;

/** Throws, with the remedy, where this is no rule sentence. */
export function parseSentence(text: string): Sentence {
  for (const { form, pattern } of GRAMMAR) {
    const given = pattern.exec(text.trim())?.[1];
    if (given === undefined) continue;
    const subject = QUOTED.test(given) ? given.slice(1, -1) : given;
    if (subject.trim() === "") throw new Error(`the rule "${text}" names nothing. Put text between the quotes`);
    if ((form === "contains" || form === "omits") && subject === given && QUOTED_LIST.test(given))
      throw new Error(`the rule "${text}" lists several texts. Write one rule for each, or output matches /one|other/`);
    if (holdsPattern({ form, subject })) regexOf(subject);
    // A full stop after unquoted text ends the sentence.
    const isText = (form === "contains" || form === "omits") && subject === given;
    return { form, subject: isText ? subject.replace(/(?<=[\p{L}\p{N}])[.。]$/u, "") : subject };
  }
  const forms = Object.values(FORMS);
  throw new Error(
    `unknown rule "${text}". The nearest form is "${nearest(text, forms)}". Use one of: ${forms.join("; ")}`,
  );
}

export function namesTool({ form }: Sentence): boolean {
  return form === "once" || form === "calls" || form === "never";
}

export function holdsPattern({ form }: Sentence): boolean {
  return form === "matches" || form === "mentions";
}

/** A bare pattern, or `/pattern/flags`. */
export function regexOf(source: string): RegExp {
  const [, pattern = source, flags = ""] = /^\/(.+)\/([imsu]*)$/s.exec(source) ?? [];
  try {
    // Without the flag, \p{Han} would silently mean the letters "p{Han}".
    return new RegExp(pattern, /\\[pP]\{/.test(pattern) && !flags.includes("u") ? `${flags}u` : flags);
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    throw new Error(`bad regular expression "${source}": ${cause}. Write it as in JavaScript, such as /sent|saved/i`);
  }
}
