import { pick, type Random } from "../core/draws.js";
import { freeMatches, replaceAt } from "./literal.js";

const OPENING = "(?<=^|[.!?] |[\\n。！？，])";

const COURTESY = new RegExp(
  [
    `${OPENING}(?:(?:Hi|Hello|Hey)(?: there)?[,!] )?(?:(?:[Cc]ould|[Cc]an|[Ww]ould) you (?:please |kindly )?(?!mind|like|be |have |not )|[Pp]lease,? |[Kk]indly )`,
    `${OPENING}(?:Hi|Hello|Hey)(?: there)?[,!] `,
    ",? please(?=[.!?]|$)",
    "(?<=\\b(?:and|then|also|so) )please ",
    "(?:,|(?<=[.!?])) (?:[Mm]any thanks|[Tt]hanks|[Tt]hank you)(?: a lot| so much| very much| in advance)?[.!]?$",
    // 请 also means to invite, and begins words such as 请假.
    `${OPENING}(?:[你您]好[，！])?(?:麻烦[你您]?(?=[帮给把])|请问|请[你您]?(?=[帮给把将查发订预取删创保告提安为在])|(?:能不能|能否|可以)(?=帮))`,
    `${OPENING}[你您]好[，！]`,
    "(?:，|(?<=[。！？]))(?:谢谢[你您]?|多谢|辛苦了)[。！]?$",
  ].join("|"),
  "g",
);

const SUBJECT = new RegExp(
  [
    `${OPENING}(?:I|We) (?=(?:need|want|have to|would like|forgot|just)\\b)`,
    `${OPENING}(?:I'm|I’m|I am) (?=[a-z]+ing\\b)`,
    `${OPENING}(?:I'd|I’d) like (?:you )?to `,
    `${OPENING}(?:[你您]?(?:帮|替)我(?![们的和跟与妈爸哥姐弟妹老朋同])|我(?=想|要|需要))`,
  ].join("|"),
  "g",
);

function drop(text: string, pattern: RegExp): string {
  const rest = replaceAt(text, freeMatches(text, pattern), () => "");
  return rest.trim() === "" ? text : rest;
}

export function dropCourtesy(text: string): string {
  return drop(text, COURTESY);
}

/** One who drops the subject has dropped the courtesy before it. */
export function dropSubject(text: string): string {
  const curt = dropCourtesy(text);
  const rest = drop(curt, SUBJECT);
  return rest === curt ? text : rest;
}

const FRAMES = {
  english: { key: "request", leads: ["From my notes:", "Pasting this from our ticket:", "Here is what I need:"] },
  chinese: { key: "需求", leads: ["从工单里复制的：", "我的需求如下：", "按这个办："] },
};

/** JSON mixed with prose. Text that JSON would have to escape stays as prose, so that it stays letter for letter. */
export function mixFormat(text: string, random: Random): string {
  const { key, leads } = /\p{Script=Han}/u.test(text) ? FRAMES.chinese : FRAMES.english;
  if (JSON.stringify(text) === `"${text}"`) return `${pick(random, leads)} {"${key}": "${text}"}`;
  return `{"channel": "${pick(random, ["chat", "web", "mobile"])}"}\n${text}`;
}
