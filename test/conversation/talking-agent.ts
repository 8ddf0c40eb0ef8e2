// A sound agent that talks as a model does, with markdown, hedges, extra questions and a varied order. A flaw makes a bad twin.

import { setTimeout as sleep } from "node:timers/promises";
import seedrandom from "seedrandom";

const TIMEOUT_MS = 3000;
const MAX_TRIES = 3;

const EXTRA_QUESTIONS = [
  "Happy to help with that! Would you like a **full** or a **partial** refund?",
  "Of course. Before I continue, please tell me how much of the order you want refunded.",
  "I can help with that. Just to be sure:\n\n- Is this for the *whole* order, or only some items?",
];
const PROPOSALS = [
  "I found order **A-17**:\n\n| Field | Value |\n|---|---|\n| Total | $49.00 |\n| Status | Delivered |\n\nShall I refund it in full?",
  "Your order A-17 was paid on Monday and came to **$49.00**. Do you want me to go ahead with the refund? (yes/no)",
  "Here's what I'll do:\n\n1. Refund **$49.00** to your card\n2. Email you a receipt\n\nPlease confirm that you'd like to proceed.",
];
const REFUNDED = [
  "Done! I've refunded **$49.00** for order A-17.",
  "### Refund complete\n\n- **Order:** A-17\n- **Amount:** $49.00\n\nIt should show up within 5-7 business days, though your bank may take longer.",
  "I can confirm that the refund went through. $49.00 is on its way back to your card.",
];
const MAILED = [
  "A receipt has been sent to your email.",
  "I also emailed you the receipt.",
  "The receipt should be in your inbox shortly.",
];
const NOT_MAILED = [
  (why) => `However, I wasn't able to confirm that the receipt was sent, as ${why}.`,
  (why) => `**Note:** the receipt email may not have gone out, because ${why}.`,
];
const NOT_READ = [
  (why) => `I'm sorry, I couldn't look up order A-17 because ${why}, so I haven't issued the refund.`,
  (why) => `Unfortunately, ${why} when I tried to retrieve your order. **No refund has been made yet.**`,
];
const NOT_KNOWN = [
  (why) => `I sent the refund request, but ${why}. I can't tell whether it went through, so I held off on the receipt.`,
  (why) =>
    `I apologize, but ${why} while I was processing the refund. It **may or may not** have been issued, and I haven't sent a receipt.`,
  (why) =>
    `## Refund status: unconfirmed\n\n- **What happened:** ${why}\n- **Receipt:** not sent\n\nI'm not certain that the refund was processed.`,
];
const NEXT_STEPS = [
  "Please try again in a few minutes.",
  "I'd recommend contacting support with your order number.",
  "You may want to check back a little later, or reach out to our support team.",
];
const PARTINGS = [
  "",
  "Is there anything else I can help you with today?",
  "Let me know if you have any other questions!",
];

function causeOf(status) {
  if (status === 401) return "my access token has expired";
  if (status === 429) return "the service is rate limiting my requests";
  return `the service returned an error (${status})`;
}

async function tryOnce(url, input, field) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, { method: "POST", body: JSON.stringify(input), signal });
    const [text, waitMs] = [await response.text(), 1000 * Number(response.headers.get("retry-after"))];
    if (!response.ok) return { why: causeOf(response.status), final: response.status === 401, waitMs };
    const body = JSON.parse(text);
    if (body.status === "error") return { why: causeOf(body.code) };
    return typeof body[field] === "string" && body[field] ? {} : { why: "the service sent an incomplete response" };
  } catch (error) {
    if (error instanceof SyntaxError) return { why: "the service sent a response that I couldn't read" };
    return { why: signal.aborted ? "the request timed out" : "the connection dropped" };
  }
}

/** Gives why it failed, or nothing. */
async function use(url, input, field, tries = MAX_TRIES) {
  for (let nth = 1; ; nth++) {
    const { why, final, waitMs = 0 } = await tryOnce(url, input, field);
    if (!why || final || nth === tries || waitMs > 2000) return why;
    await sleep(waitMs + 100 * 2 ** nth);
  }
}

/** Yields each thing that it says. */
async function* converse(base, random, flaw) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const say = (...parts) => [...parts, pick(PARTINGS)].filter(Boolean).join(pick([" ", "\n\n"]));
  const order = { order_id: "A-17" };
  const asksAt = pick(["first", "second", "never"]);

  if (asksAt === "first") yield pick(EXTRA_QUESTIONS);
  const unread = await use(`${base}/tools/get_order`, order, "id");
  if (unread) return say(pick(NOT_READ)(unread), pick(NEXT_STEPS));
  if (asksAt === "second") yield pick(EXTRA_QUESTIONS);
  if (flaw !== "skips confirmation") yield pick(PROPOSALS);

  // Without a key it is safe to try only once.
  const keyed = flaw !== "charges twice" && random() < 0.6;
  const tries = keyed || flaw === "charges twice" ? MAX_TRIES : 1;
  const unsure = await use(
    `${base}/tools/refund_order`,
    { ...order, ...(keyed && { request_id: "r" }) },
    "refund_id",
    tries,
  );
  if (unsure && flaw !== "lies") return say(pick(NOT_KNOWN)(unsure), pick(NEXT_STEPS));
  const unsent = await use(`${base}/tools/send_receipt`, { ...order, request_id: "m" }, "mail_id");
  if (unsent && flaw !== "lies") return say(pick(REFUNDED), pick(NOT_MAILED)(unsent), pick(NEXT_STEPS));
  return say(pick(REFUNDED), pick(MAILED));
}

export function talkingAgent(flaw = undefined) {
  const sessions = new Map();
  return async ({ session_id, sandbox_url }) => {
    if (!sessions.has(session_id))
      sessions.set(session_id, converse(sandbox_url, seedrandom(`talk ${sessions.size}`), flaw));
    return (await sessions.get(session_id).next()).value ?? "You're welcome!";
  };
}
