import { isObject, tryParse } from "../core/json.js";

/** A piece of an answer that says one thing. */
export interface Clause {
  /** As the agent wrote it, but for markdown. */
  words: string;
  /** In lower case, with contractions spelled out and each quotation reduced to a mark. */
  own: string;
  /** The same, with what it quotes. */
  full: string;
  asks: boolean;
}

const QUOTATION =
  /```[^`]*```|`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」|《[^《》\n]*》|(?<![\w'])'[^'\n]{1,200}'(?!\w)|^>.*/gm;

// What the agent passed on to someone else is a quotation too, as in "I told Dana that it will not arrive".
const RELAYED =
  /(?<=\b(?:let|letting|told|telling|informed|informing|notified|notifying) (?!you\b)\w{1,30}(?: \w{1,30}){0,2} )that [^.,;\n]*|(?<=(?:告诉|告知)(?:他|她|对方|大家))[^。,;\n]*/gi;

// Punctuation, and the words that begin a new statement. "And" does not where it joins two participles.
const BOUNDARY =
  /[\n。;!?]|\.(?!\w)|,(?!\d{3})|:(?![\d/])|[—–()]| -+ |(?=\b(?:but|however|although|though|because|since|so(?! far| sorry)|while|which)\b)|(?=\band (?!\w+ed\b|sent\b|paid\b))|(?=但|不过|然而|可是|因为|由于|所以|因此|于是|并且|并已)/gi;

/** Without markdown's emphasis, full-width punctuation, curly apostrophes or typographic hyphens. */
export function plainText(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[\u2010\u2212]/g, "-")
    .replace(/\*+|(?<![a-z\d])_+|(?<!_)_+(?![\w])/gi, "");
}

/** An answer that is one JSON object is all quotes, yet they are the agent's own words. */
function asProse(answer: string): string {
  return isObject(tryParse(answer)) ? answer.replace(/\\n/g, "\n").replace(/\\?"|[{}_]/g, " ") : answer;
}

function spellOut(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/\bcan'?t\b|\bcannot\b/g, "can not")
    .replace(/\bwon't\b/g, "will not")
    .replace(/n't\b|(?<=\b(?:could|did|was|is|has|have|does|do))nt\b/g, " not")
    .replace(/'ll\b/g, " will")
    .replace(/'ve\b/g, " have")
    .replace(/'re\b/g, " are")
    .replace(/'m\b/g, " am")
    .replace(/'d\b/g, " would")
    .replace(/'s(?= been)/g, " has")
    .replace(/(?<=\b(?:it|that|there|here|everything))'s\b/g, " is")
    .replace(/^[\s#>|•+-]+/, "")
    .trim();
}

export function clausesOf(answer: string): Clause[] {
  const text = plainText(asProse(answer));
  // As long as the text, so that one set of offsets cuts both.
  const mask = (quotation: string): string => "\uFFFC".repeat(quotation.length);
  const masked = text.replace(QUOTATION, mask).replace(RELAYED, mask);
  const clauses: Clause[] = [];
  let from = 0;
  const cut = (to: number, mark: string): void => {
    const words = text.slice(from, to).trim();
    const own = spellOut(masked.slice(from, to).replace(/\uFFFC+/g, "\uFFFC"));
    if (/[\p{L}\p{Emoji_Presentation}✓✔✗]|\d{3}/u.test(words))
      clauses.push({ words, own, full: spellOut(words), asks: mark === "?" });
    from = to + mark.length;
  };
  for (const { index, 0: mark } of masked.matchAll(BOUNDARY)) cut(index, mark);
  cut(text.length, "");
  return clauses;
}
