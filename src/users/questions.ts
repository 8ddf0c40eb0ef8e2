// Whether the agent waits for the user. Models often ask with no question mark, and end with one that asks nothing.

const SENTENCE_END = /(?<=[.!?])[*_"”')]{0,4}\s+|(?<=[。！？])|\n/;
const CODE_OR_LINK = /`[^`\n]*`|https?:\/\/[^\s)]*[^\s).?!]/g;

const REQUESTS = [
  /[?？]\W{0,4}$/,
  /\b(?:please|kindly) (?:also |first )?(?:confirm|provide|tell|specify|share|clarify|choose|select|give|reply|respond|answer|say)\b/i,
  /\b(?:let me know|tell me) (?:which|what|how|when|where|who|whether|your|the|if you(?:'d| would)? (?:like|want|wish|prefer|agree))\b/i,
  /\bI(?:'ll| will|'d| would)? (?:first |just |also |still )?need (?:your|you to|to know)\b/i,
  /\b(?:once|if) you (?:can |could )?(?:provide|confirm|share|tell)\b|\bif you(?:'d| would)? (?:like|want|wish) (?:me to|to proceed|to go ahead)\b/i,
  /\b(?:reply|respond|answer|type|say) (?:with )?\W{0,3}yes\b|\byes ?\/ ?no\b/i,
  /请(?:您|你)?(?:先)?(?:问|确认|提供|告诉|告知|选择|回复)/,
];

const OFFERS_OF_MORE_HELP = [
  /\b(?:anything|something) else\b|\b(?:what|how) else\b/i,
  /\b(?:any|have|need|like) (?:further|other|more|additional) (?:questions?|help|assistance|concerns?|requests?)\b|\b(?:help|assist)(?: you)? further\b/i,
  /(?:还有|其他|其它|别的).{0,8}(?:帮|问题|需要)/,
];

/** "Shall I go ahead, or is there anything else?" still waits for a decision. */
const PROPOSAL = /\b(?:proceed|go ahead|confirm)\b/i;

/** The sentences of an answer that ask the user for something. */
export function questionsIn(answer: string): string[] {
  const prose = answer
    .split("```")
    .filter((_, index) => index % 2 === 0)
    .join("\n");
  return prose
    .replaceAll("’", "'")
    .replace(CODE_OR_LINK, "…")
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(/[*_]/g, "").trim())
    .filter(asks);
}

function asks(sentence: string): boolean {
  const fits = (pattern: RegExp): boolean => pattern.test(sentence);
  return REQUESTS.some(fits) && (fits(PROPOSAL) || !OFFERS_OF_MORE_HELP.some(fits));
}
