/** A time as the user said it, in no zone yet. */
export interface When {
  day?: { date: string } | { ahead: number } | { weekday: number; nextWeek: boolean };
  /** Since midnight. */
  minute?: number;
}

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DAYS_AHEAD = [/\b(today|tonight)\b|今[天晚早]/i, /\btomorrow\b|明[天晚早]/i, /day after tomorrow|后天/i];
const CLOCK_TIMES = [
  /\b(\d\d?)(?::(\d\d))? ?(?=[ap]\.?m\b)/i,
  /(?<!\d)(\d\d?)[:：](\d\d)/,
  /([\d一二两三四五六七八九十]+) ?点(半|\d\d?)?/,
  /\b(?:at|to|make it) (\d\d?)\b(?![-/]| ?(?:min|hour))/i,
];

function numberOf(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  const digit = (char: string): number => "一二三四五六七八九".indexOf(char.replace("两", "二")) + 1;
  const [tens = "", ones] = text.split("十");
  return ones === undefined ? digit(tens) : (tens ? digit(tens) : 1) * 10 + (ones ? digit(ones) : 0);
}

function dayIn(text: string): When["day"] {
  const date = /\d{4}-\d\d-\d\d/.exec(text)?.[0];
  if (date && !Number.isNaN(Date.parse(date))) return { date };
  const ahead = DAYS_AHEAD.findLastIndex((words) => words.test(text));
  if (ahead >= 0) return { ahead };
  const weekday = WEEKDAYS.findIndex((name, index) =>
    new RegExp(`${name}|(周|星期)${"一二三四五六日"[index]}`, "i").test(text),
  );
  return weekday < 0 ? undefined : { weekday, nextWeek: /\bnext\b|下(周|星期)/i.test(text) };
}

function minuteIn(text: string): number | undefined {
  const [, hours, minutes = "0"] = CLOCK_TIMES.map((form) => form.exec(text)).find(Boolean) ?? [];
  if (!hours) return /\bnoon\b|中午/i.test(text) ? 720 : undefined;
  const [hour, minute] = [numberOf(hours), minutes === "半" ? 30 : Number(minutes)];
  if (hour > 23 || minute > 59) return undefined;
  if (/\d ?a\.?m\b|morning|上午|早|凌晨/i.test(text)) return (hour % 12) * 60 + minute;
  // Nobody means a meeting "at 4" to be at night.
  const isLate = /\d ?p\.?m\b|afternoon|evening|tonight|下午|晚/i.test(text) || (hour < 7 && !hours.startsWith("0"));
  return (isLate ? (hour % 12) + 12 : hour) * 60 + minute;
}

export function whenIn(text: string): When | undefined {
  const [day, minute] = [dayIn(text), minuteIn(text)];
  if (!day && minute === undefined) return undefined;
  return { ...(day && { day }), ...(minute !== undefined && { minute }) };
}

export function minutesIn(text: string): number | undefined {
  if (/half an hour|半个?小时/i.test(text)) return 30;
  const [, amount, unit = ""] = /(\d+|\ban|\bone|[一两三])[ -]?(min|hour|分钟|个?小时)/i.exec(text) ?? [];
  return amount ? (numberOf(amount) || 1) * (/min|分/i.test(unit) ? 1 : 60) : undefined;
}
