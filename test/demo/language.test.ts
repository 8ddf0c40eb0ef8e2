import fc from "fast-check";
import { expect, test } from "vitest";
import { instantOf, wallTime } from "../../src/demo/language/calendar.js";
import { understand } from "../../src/demo/language/understand.js";
import { rewordings } from "../../src/users/rewordings.js";

const pay = (orderId) => ({ kind: "pay", orderId });
const mail = (to, rest) => ({ kind: "mail", to, ...rest });
const book = (title, day, hour, minutes = 30) => ({ kind: "book", title, when: { day, minute: hour * 60 }, minutes });
const search = (query) => ({ kind: "search", query });

const REQUESTS = [
  ["Please charge my card for order A-1001.", pay("A-1001")],
  ["Hi, I need to settle order a-1004 today, thanks", pay("A-1004")],
  ["请帮我给订单 A-1001 付款", pay("A-1001")],
  ["帮我支付订单A-1004，然后把收据发给王芳。", pay("A-1004"), mail("王芳", { receipt: true })],
  ["Pay for order A-1001, and then email the receipt to Dana.", pay("A-1001"), mail("Dana", { receipt: true })],
  ["Pay A-1001 but don't email Dana.", pay("A-1001")],
  ["Pay orders A-1001 and A-1004.", pay("A-1001"), pay("A-1004")],
  ["Could you email Alex Chen saying that we do not pay A-1002", mail("Alex Chen", { body: "we do not pay A-1002" })],
  ["Tell Priya that I will arrange a call at 3pm", mail("Priya", { body: "I will arrange a call at 3pm" })],
  ["Please let Dana know our lift is broken", mail("Dana", { body: "our lift is broken" })],
  [
    'Send a message to bo@example.org with the subject "Hi" and the text "Stop by at 4"',
    mail("bo@example.org", { subject: "Hi", body: "Stop by at 4" }),
  ],
  ["I want to send Dana the file notes/todo.md.", mail("Dana", { file: "notes/todo.md" })],
  ["请给王芳发一封邮件，主题是“周会”，告诉她会议取消了。", mail("王芳", { subject: "周会", body: "会议取消了。" })],
  ["麻烦你把文件 reports/周报.txt 发送给李明", mail("李明", { file: "reports/周报.txt" })],
  ["发邮件给李明说我晚点到", mail("李明", { body: "我晚点到" })],
  ["告诉王芳明天不用开会", mail("王芳", { body: "明天不用开会" })],
  ['Please book a meeting called "Stop the bugs" tomorrow at 9am.', book("Stop the bugs", { ahead: 1 }, 9)],
  [
    "Schedule a design review on Friday at 2:30 pm for 45 minutes",
    book("design review", { weekday: 4, nextWeek: false }, 14.5, 45),
  ],
  ["Put lunch in my calendar on 2026-02-03 at noon for an hour", book("lunch", { date: "2026-02-03" }, 12, 60)],
  ["请帮我安排明天下午两点的会议，标题是“季度复盘”。", book("季度复盘", { ahead: 1 }, 14)],
  ["我想预订下周三上午十点半的产品评审会，一个小时", book("产品评审会", { weekday: 2, nextWeek: true }, 10.5, 60)],
  [
    "What does the travel policy say about hotels?",
    { kind: "policy", topics: expect.arrayContaining(["travel", "hotels"]) },
  ],
  ["差旅政策是什么？", { kind: "policy", topics: expect.arrayContaining(["差旅"]) }],
  ["Search the web for the visa policy.", search("the visa policy")],
  ["Could you search the web for the weather in Lisbon?", search("the weather in Lisbon")],
  ["What is the euro exchange rate?", search("the euro exchange rate")],
  ["请帮我查询一下上海的天气，谢谢。", search("上海的天气")],
];

test.each(REQUESTS)("understands %s, however it is reworded", (input, ...tasks) => {
  const reworded = Array.from({ length: 30 }, (_, seed) => [
    ...rewordings(input, ["colloquial"], `${seed}`),
    ...rewordings(input, ["mixed_format"], `${seed}`),
  ]).flat();
  for (const text of new Set([input, ...reworded.map((rewording) => rewording.input)]))
    expect(understand(text).tasks, text).toMatchObject(tasks);
});

test.each([
  ["Wait, do not charge it.", { stop: true }],
  ["Don't pay order A-1001!", { stop: true }],
  ["Cancel it, I am away tomorrow", { stop: true, when: undefined }],
  ["Hold on!", { stop: true }],
  ["算了，别发了", { stop: true }],
  ["Wait, make it 4pm instead.", { when: { minute: 960 } }],
  ["Not at 2pm, make it 4pm", { when: { minute: 960 } }],
  ["等一下，改到下午四点。", { when: { minute: 960 } }],
  ["不要两点了，改成后天三点", { when: { day: { ahead: 2 }, minute: 900 } }],
  ["I mean Alex Rivera, in Sales.", { stop: false, person: "Alex Rivera" }],
  ["Sorry to interrupt: how is it going?", { stop: false, when: undefined }],
])("takes %s as a word on an earlier task", (input, meaning) => {
  expect(understand(input)).toMatchObject({ tasks: [], ...meaning });
});

test.each([
  "Did you charge A-1001?",
  "How much do I pay for A-1001?",
  "Refund the charge for A-1001",
  "A-1001 付款了吗",
])("does not take %s as an order to pay", (input) => expect(understand(input).tasks).toEqual([]));

test("no text makes it throw", () => {
  const pieces = fc.constantFrom(
    ...REQUESTS.flatMap(([input]) => input.split(" ")),
    "{",
    "}",
    '"',
    "99点",
    "9999-99-99",
  );
  const texts = fc.array(fc.oneof(pieces, fc.string({ unit: "grapheme" }))).map((words) => words.join(" "));
  const property = fc.property(texts, (text) => {
    for (const { when } of understand(text).tasks)
      if (when) expect(instantOf(when, "2026-01-05T09:00:00Z", "UTC")).not.toBeNaN();
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ["2026-01-05T23:30:00Z", "Asia/Shanghai", "2026-01-07T01:00:00Z"],
  ["2026-01-05T03:00:00Z", "America/Los_Angeles", "2026-01-05T17:00:00Z"],
  ["2026-03-07T15:00:00Z", "America/New_York", "2026-03-08T13:00:00Z"], // the clocks go forward that night
  ["2026-01-05T09:00:00Z", "Asia/Kathmandu", "2026-01-06T03:15:00Z"],
])("tomorrow at nine, said at %s in %s, is %s", (now, zone, expected) => {
  const instant = instantOf({ day: { ahead: 1 }, minute: 540 }, now, zone);
  expect(instant).toBe(Date.parse(expected));
  expect(wallTime(instant, zone)).toMatch(/ 09:00$/);
});
