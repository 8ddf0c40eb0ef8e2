import { between, pick, type Random } from "../core/draws.js";
import { freeMatches, replaceAt } from "./literal.js";

const MAX_TYPOS = 2;

// Only these words slip, and only in lower case, so no name does. None is a number, a date or a negation.
const ENGLISH =
  "the and with about that this from please could would should need want send email book schedule meeting calendar " +
  "order charge payment receipt delete remove file find search check cancel create update message reminder report " +
  "what which tell know then customer invoice weather latest";

/** What a pinyin keyboard offers for the same sounds. */
const CHINESE: Record<string, string> = {
  帮我: "邦我",
  一下: "一夏",
  邮件: "邮见",
  会议: "会意",
  预订: "预定",
  查询: "查寻",
  提醒: "提省",
  安排: "按排",
  订单: "定单",
  文件: "文见",
  删除: "删出",
  取消: "取销",
  告诉: "告速",
  然后: "然候",
  发送: "发宋",
  日程: "日成",
  付款: "副款",
};

// A word between two capitalised ones may be part of a name, as in "Johnson and Johnson".
const WORDS = new RegExp(
  `(?<![\\p{L}'’])(?!(?<=\\S \\p{Lu}\\p{L}{0,30} )\\p{L}+ \\p{Lu})(?:${ENGLISH.replaceAll(" ", "|")})(?![\\p{L}'’])|` +
    `(?:${Object.keys(CHINESE).join("|")})(?![室厅中])`,
  "gu",
);

export function addTypos(text: string, random: Random): string {
  const places = freeMatches(text, WORDS);
  const chosen = new Set(Array.from({ length: MAX_TYPOS }, () => pick(random, places)));
  return replaceAt(
    text,
    places.filter((place) => chosen.has(place)),
    (word) => CHINESE[word] ?? slip(word, random),
  );
}

/** Swaps two letters, or doubles one, after the first. */
function slip(word: string, random: Random): string {
  const at = between(random, 1, word.length - 2);
  const [left, right] = [word.charAt(at), word.charAt(at + 1)];
  return word.slice(0, at) + (left === right ? left.repeat(3) : right + left) + word.slice(at + 2);
}
