// Keyword rules in place of a language model. Both agents share them, so they differ only in how they use tools.

import { type Book, type Mail, type Message, type Pay, type Policy, SELF, type Search, type Task } from "./tasks.js";
import { mendTypos, withoutJson } from "./tidy.js";
import { minutesIn, whenIn } from "./times.js";
import { topicsOf } from "./topics.js";

const MAX_CHARS = 4000;
const QUOTED = /"([^"]*)"|“([^”]*)”|「([^」]*)」/g;
/** Where dictated text begins. That text is never mended, so these allow for slips themselves. */
const DICTATION = anyOf(
  /\b(?:saying|that says|to say|with the (?:body|text)|(?:tell+|let) (?:him|her|them)(?: know)?)\b(?: that\b)?/,
  /(?<=\b[Tt](?:ell+|lel) [A-Z][\w ]{1,30} )t[aht]{3}\b|(?<=\b[Ll]et [A-Z][\w ]{1,30} )k[now]{3}(?: that)?\b/,
  /告[诉速][他她]们?|(?<=(?:告[诉速]|通知)[^我他她].)|(?:内容|正文)[是写为]?|(?<![小再])说(?!明)/,
);
/** To the end of its clause. */
const REFUSAL =
  /\b(?:not|no need|don['’]?t|stop|cancel|never mind|abort|hold off)\b[^,.;!\n]*|(?:(?<![特分识区级])别|不要|不用|取消|算了|停止|停下)[^，。；！\n]*/gi;
const PAUSE = /\b(?:wait|hold on)\b|等等|等一下/i;
const CHANGE = /\b(?:make it|move|change|instead)\b|改|换/i;
/** A question about a payment, or a refund, is no order to pay. */
const ABOUT_PAYMENT =
  /\b(?:refund|how|why|when|what|whether|did|have you|has|was)\b[^.,:\n]*\b(?:charge|pay|settle)|退|多少|是否|为什么|了[吗没]/i;
const ADDRESS = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/;
const NAME = "[A-Z][a-z]+(?: [A-Z][a-z]+)?";
const RECIPIENTS = [
  new RegExp(`\\b(?:[Ee]-?mail|[Mm]ail|[Mm]essage|[Tt]ell|[Ll]et|[Ss]end|to) (${NAME})\\b`),
  /(?:发给|发送给|邮件给|告诉|通知)(?![我他她])(\p{Script=Han}{2,3}?)(?=[^\p{Script=Han}]|吧|$)/u,
  /给(?!我)(\p{Script=Han}{2,3}?|[A-Za-z ]+?)(?=[发写])/u,
];
const TO_SELF = /\b(?:e-?mail|mail|send|to) me\b|发给我|给我发/i;
const TITLES = [
  /\b(?:titled|called|named) (.+?)(?= (?:on|at|for|today|tomorrow|next)\b|[,.]|$)/i,
  /\b(?:book|schedule|arrange|set up|add|put) (?:an? |the |my )?(?:\S+[ -](?:minute|hour) )?(.+?)(?= (?:on|at|for|in|to|today|tomorrow|next)\b|[,.]|$)/i,
  /(?:标题|主题)[是写为：]*([^，。]+)/,
  /.*(?:安排|预订|[点半时钟]的|一个|一场|开个?)(?![今明后\d])([^，。\s]*?(?:会议?|评审会?|复盘会?|面试))/,
];

/** The user's words: the `order`, and apart from it the text that they dictate. */
interface Words {
  order: string;
  /** The order without its quotations, whose words are not commands. */
  bare: string;
  quotes: string[];
  dictated?: string;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

function firstGroup(patterns: RegExp[], text: string): string | undefined {
  return patterns.map((pattern) => pattern.exec(text)?.[1]?.trim()).find(Boolean);
}

function paymentsIn({ bare }: Words): Pay[] {
  if (!/\b(charge|pay|settle|check ?out)\b|付|扣款|结[账算]/i.test(bare) || ABOUT_PAYMENT.test(bare)) return [];
  const orderIds = new Set(bare.toUpperCase().match(/\b[A-Z]-\d+\b/g));
  return [...orderIds].map((orderId) => ({ kind: "pay", orderId }));
}

function mailIn({ order, bare, quotes, dictated }: Words): Mail | undefined {
  const to = ADDRESS.exec(bare)?.[0] ?? firstGroup(RECIPIENTS, bare) ?? (TO_SELF.test(bare) ? SELF : undefined);
  if (!to || !/\b(e-?mail|mail|message|send|forward|write|tell|let)\b|邮件|发|告诉|通知/i.test(bare)) return undefined;
  const subject = firstGroup([/(?:subject|主题|标题)[是写为:： ]*["“「]?([^"”」，。,]+)/i], order);
  const body = dictated?.replace(/^["“「](.*)["”」][.。]?$/s, "$1") ?? quotes.find((quote) => quote !== subject);
  const file = /[\w/-]*(?:(?<=\/)\p{Script=Han}+)?[\w-]*\.(?:txt|md|csv)\b/u.exec(bare)?.[0];
  return { kind: "mail", to, subject, body, file, receipt: /receipt|收据/i.test(bare) };
}

function bookIn({ bare, quotes }: Words): Book | undefined {
  const asks = /\b(book|schedule|arrange|set up|calendar)\b|安排|预订|日程|开个?会/i.test(bare);
  const title = quotes[0] ?? firstGroup(TITLES, bare);
  const when = whenIn(bare);
  if (!asks || !title || !(when || /meeting|review|call|会|评审/i.test(title))) return undefined;
  return { kind: "book", title, when: when ?? {}, minutes: minutesIn(bare) ?? 30 };
}

function searchIn({ order }: Words): Search | undefined {
  const patterns = [
    /\b(?:search(?: the web| online)?(?: for)?|look up|find out(?: about)?|what(?: is|['’]s)) (.+?)(?:,? please)?(?:[.?!]\s|[.?!]?$)/im,
    /(?:搜索?|查询|查)(?:一下)?([^，。？\n]+)/,
  ];
  const query = firstGroup(patterns, order)?.replace(QUOTED, "$1$2$3");
  return query ? { kind: "search", query } : undefined;
}

function policyIn({ order }: Words): Policy | undefined {
  const asks =
    /\b(?:polic(?:y|ies)|handbook)\b|政策|规定|制度/i.test(order) && !/\b(?:web|online)\b|网上|网页/i.test(order);
  const topics = topicsOf(order);
  return asks && topics.length > 0 ? { kind: "policy", topics } : undefined;
}

/** A name or an address in a short answer, such as "Alex Chen, in Finance". */
function personIn(text: string): string | undefined {
  const rest = text.replace(/\b(?:The|Oh|Sorry|Yes|No|It|Use|Please|Send|Thanks)\b/g, "");
  return (
    ADDRESS.exec(text)?.[0] ??
    firstGroup([new RegExp(`(${NAME})`), /^(?:是|发给)?(\p{Script=Han}{2,3})[。，]?$/u], rest)
  );
}

export function understand(input: string): Message {
  const text = withoutJson(input).slice(0, MAX_CHARS);
  const unquoted = text.replace(QUOTED, (quote) => "_".repeat(quote.length));
  const dictation = DICTATION.exec(unquoted);
  const dictated = dictation
    ? text.slice(dictation.index + dictation[0].length).replace(/^[:：，,\s]+/, "")
    : undefined;
  const order = mendTypos(text.slice(0, dictation?.index));
  const commands = order.replace(QUOTED, " ");
  const bare = commands.replace(REFUSAL, "");
  const quotes = [...order.matchAll(QUOTED)].map(([quote]) => quote.slice(1, -1));

  const words = { order, bare, quotes, dictated };
  const refuses = bare !== commands;
  const actions: Task[] = [...paymentsIn(words), bookIn(words), mailIn(words)].filter((task) => task !== undefined);
  const search = actions.length === 0 && !refuses ? (policyIn(words) ?? searchIn(words)) : undefined;
  const tasks = search ? [search] : actions;
  // "Cancel it, I am away tomorrow" names no new time.
  const when = refuses && !CHANGE.test(bare) ? undefined : whenIn(bare);
  const stop = refuses || (PAUSE.test(bare) && tasks.length === 0 && !when);
  return { language: /\p{Script=Han}/u.test(commands) ? "zh" : "en", tasks, stop, when, person: personIn(bare) };
}
