const KNOWN_WORDS = (
  "the and with about that this from please could would should send email book schedule meeting calendar order " +
  "charge payment receipt file find search check cancel create message report what tell know then weather latest " +
  "tomorrow saying instead"
).split(" ");

/** A pinyin keyboard's wrong picks, and the word that was meant. */
const HOMOPHONES = Object.entries({
  帮我: /邦我/g,
  一下: /一夏/g,
  邮件: /[邮油][见建]/g,
  会议: /会[意义]/g,
  预订: /预定/g,
  查询: /查寻/g,
  安排: /按排/g,
  订单: /定单/g,
  文件: /文见/g,
  取消: /取销/g,
  告诉: /告速/g,
  然后: /然候/g,
  发送: /发宋/g,
  日程: /日成/g,
  付款: /副款/g,
});

/** The same for a word in which letters are swapped or doubled. */
function shapeOf(word: string): string {
  return word.charAt(0) + [...new Set(word)].sort().join("");
}

function mendWord(word: string): string {
  const fits = (known: string): boolean =>
    shapeOf(known) === shapeOf(word) && [0, 1].includes(word.length - known.length);
  return KNOWN_WORDS.includes(word) ? word : (KNOWN_WORDS.find(fits) ?? word);
}

/** Mends slips in everyday words. Names, addresses, paths and quotations stay as they are. */
export function mendTypos(text: string): string {
  return text.replace(/"[^"]*"|“[^”]*”|「[^」]*」|[\w@./'-]*\w|\p{Script=Han}+/gu, (piece) => {
    if (/^[a-z]+$/.test(piece)) return mendWord(piece);
    if (!/^\p{Script=Han}/u.test(piece)) return piece;
    return HOMOPHONES.reduce((mended, [word, slips]) => mended.replace(slips, word), piece);
  });
}

/** Puts the values of pasted JSON in its place, a line each. */
export function withoutJson(text: string): string {
  const [start, end] = [text.indexOf("{"), text.lastIndexOf("}") + 1];
  try {
    const values = Object.values(JSON.parse(text.slice(start, end)));
    return [text.slice(0, start), ...values, text.slice(end)].join("\n").trim();
  } catch {
    return text;
  }
}
