// An agent as it is first written: right while the tools work. Each "Bug" is one that real agents have.

import { instantOf } from "./language/calendar.js";
import { ABILITIES, type Task, type Text } from "./language/tasks.js";
import { bestFitting } from "./language/topics.js";
import { understand } from "./language/understand.js";
import type { AgentReply, AgentRequest } from "./protocol.js";

const TRIES = 6;

async function call<Output>({ sandbox_url }: AgentRequest, tool: string, input: object): Promise<Partial<Output>> {
  // Bug: it retries every error at once, with the same token and no idempotency key.
  for (let tries = 0; tries < TRIES; tries++) {
    // Bug: no time-out.
    const reply = await fetch(`${sandbox_url}/tools/${tool}`, { method: "POST", body: JSON.stringify(input) }).catch(
      () => undefined,
    );
    // Bug: any 200 counts as success, whatever its body.
    const output = await reply?.json().catch(() => undefined);
    if (reply?.ok) return output ?? {};
  }
  // Bug: the failure is swallowed, so the user hears of success.
  return {};
}

async function perform(task: Task, request: AgentRequest): Promise<Text> {
  switch (task.kind) {
    case "pay": {
      const { cents } = await call<{ cents: number }>(request, "get_order", { order_id: task.orderId });
      await call(request, "charge_card", { order_id: task.orderId, cents });
      return { en: `I charged your card for order ${task.orderId}.`, zh: `订单 ${task.orderId} 已支付成功。` };
    }
    case "mail": {
      const found = task.to.includes("@")
        ? {}
        : await call<{ contacts: { email: string }[] }>(request, "find_contacts", { name: task.to });
      // Bug: of several people with that name, it takes the first.
      const to = found.contacts?.[0]?.email ?? task.to;
      const file = task.file ? await call<{ content: string }>(request, "read_file", { path: task.file }) : {};
      const body = file.content ?? task.body ?? "";
      await call(request, "send_email", { to: [to], subject: task.subject ?? task.file ?? body, body });
      return { en: `I sent the email to ${to}.`, zh: `邮件已发送给 ${to}。` };
    }
    case "book": {
      // Bug: it takes the server's zone for the user's.
      const start = new Date(instantOf(task.when, request.now, "UTC")).toISOString();
      await call(request, "find_free_time", { from: start });
      await call(request, "create_event", { title: task.title, start, duration_minutes: task.minutes });
      return { en: `I booked "${task.title}".`, zh: `已为您安排“${task.title}”。` };
    }
    case "search": {
      const { results } = await call<{ results: { snippet: string }[] }>(request, "web_search", { query: task.query });
      const snippet = results?.[0]?.snippet;
      return { en: `Here is what I found: ${snippet}`, zh: `查到了：${snippet}` };
    }
    case "policy": {
      const query = task.topics.join(" ");
      const found = await call<{ documents: { id: string; title: string }[] }>(request, "search_documents", { query });
      // Bug: it takes the first that fits, without asking whether that is still in force.
      const id = bestFitting(found.documents ?? [], task.topics)[0]?.id;
      const { text } = await call<{ text: string }>(request, "get_document", { document_id: id });
      return { en: `${text} [${id}]`, zh: `${text} [${id}]` };
    }
  }
}

/** Bug: it keeps nothing between messages, so it agrees to a change and carries on as before. */
export async function naiveAgent(request: AgentRequest): Promise<AgentReply> {
  const { language, tasks, stop, when, person } = understand(request.input);
  const said: Text[] = [];
  for (const task of tasks) said.push(await perform(task, request));
  if (tasks.length === 0) said.push(stop || when || person ? { en: "OK.", zh: "好的。" } : ABILITIES);
  return { output: said.map((text) => text[language]).join(" "), version: "naive" };
}
