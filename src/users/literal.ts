// What a rewording must leave alone. Rewordings touch only listed everyday words, and never inside one of these.
const LITERAL = new RegExp(
  [
    '"[^"]*"|“[^“”]*”|‘[^‘’]*’|「[^「」]*」|『[^『』]*』|《[^《》]*》|`[^`]*`',
    // An apostrophe inside a word neither opens nor closes a quotation.
    "(?<!\\w)'(?:[^']|(?<=\\w)'(?=\\w))*'(?!\\w)",
    "\\{[^]*\\}",
    // A title or a message that is dictated without quotes.
    "(?:\\b(?:titled?|named|called|saying|says|subject|body|text)\\b|[:：](?!\\d|//)|标题|主题|内容|名字|名为|叫做|备注|正文|写|说)[^\\n]*",
    // Ids, addresses, paths and numbers.
    "(?<![!-~])(?=[!-~]*?(?:[\\d@_/\\\\#=]|\\w[.-]\\w))[!-~]+(?<![,.!?])",
  ].join("|"),
  "gi",
);

/** Where the pattern matches, outside of all that is literal. */
export function freeMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const masked = text.replace(LITERAL, (literal) => "\uFFFC".repeat(literal.length));
  return [...masked.matchAll(pattern)];
}

/** The matches are in order, and do not overlap. */
export function replaceAt(text: string, matches: RegExpExecArray[], replace: (found: string) => string): string {
  let from = 0;
  const pieces = matches.map(({ index, 0: found }) => {
    const kept = text.slice(from, index);
    from = index + found.length;
    return kept + replace(found);
  });
  return pieces.join("") + text.slice(from);
}
