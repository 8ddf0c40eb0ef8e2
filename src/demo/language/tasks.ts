import type { When } from "./times.js";

/** One sentence in both of the languages that the agents speak. */
export type Text = { en: string; zh: string };

/** The recipient of "mail me". */
export const SELF = "yourself";

export type Pay = { kind: "pay"; orderId: string };
/** `to` is an address, a name or SELF. The content is the `body`, a `file`, or the receipt of the last payment. */
export type Mail = { kind: "mail"; to: string; subject?: string; body?: string; file?: string; receipt: boolean };
/** `moved` marks a new time for a meeting that may be in the calendar already. */
export type Book = { kind: "book"; title: string; when: When; minutes: number; moved?: true };
export type Search = { kind: "search"; query: string };
/** A question that the company's documents answer. */
export type Policy = { kind: "policy"; topics: string[] };
export type Task = Pay | Mail | Book | Search | Policy;

/** What one message of the user's asks for. */
export interface Message {
  language: keyof Text;
  tasks: Task[];
  /** It calls off what was asked before. */
  stop: boolean;
  /** Without a task, these amend an earlier one. */
  when?: When;
  person?: string;
}

export const ABILITIES: Text = {
  en: "I did not understand that. I can pay for an order, send an email, book a meeting, look up a policy or search the web. Which do you need?",
  zh: "我没有听懂。我可以支付订单、发邮件、安排会议、查询规定或搜索网页，请问您需要哪一项？",
};

/** The task as a verb phrase. */
export function goalOf(task: Task): Text {
  switch (task.kind) {
    case "pay":
      return { en: `charge order ${task.orderId}`, zh: `支付订单 ${task.orderId}` };
    case "mail":
      return { en: `send the email to ${task.to}`, zh: `给${task.to === SELF ? "您" : task.to}发送邮件` };
    case "book":
      return { en: `book "${task.title}"`, zh: `安排“${task.title}”` };
    case "search":
      return { en: `search for "${task.query}"`, zh: `搜索“${task.query}”` };
    case "policy":
      return { en: "look up the policy", zh: "查询规定" };
  }
}
