import { type Mail, SELF } from "../../language/tasks.js";
import { done, type Ending, question } from "../ending.js";
import { ToolFailure } from "../failure.js";
import type { Work } from "./job.js";

type Contact = { name: string; email: string };
type Letter = { to: string[]; subject: string; body: string };
type Listed = Letter & { id: string };
type Sent = { message_id: string };

const MAX_SUBJECT_CHARS = 60;

export async function mail(task: Mail, job: Work): Promise<Ending> {
  const people = await recipients(task, job);
  const [person] = people;
  if (!person) {
    return question(
      `I did not send it, because I found no address for ${task.to}. What is it?`,
      `找不到收件人的地址，所以没有发送。请问邮箱地址是什么？`,
    );
  }
  if (people.length > 1) {
    const names = people.map(({ name }) => name);
    return question(`Which ${task.to} do you mean: ${names.join(" or ")}?`, `您指的是${names.join("还是")}？`);
  }
  const body = await bodyOf(task, job);
  if (!body) {
    return question("What should the email say? Please ask again with its text.", "邮件要写什么？请连同正文再说一次。");
  }

  const subject = task.subject ?? task.file ?? [...body].slice(0, MAX_SUBJECT_CHARS).join("");
  const letter = { to: [person.email], subject, body };
  try {
    const sent = await job.tools.write("send_email", letter, job.isWanted, () => findSent(letter, job));
    job.memory.lastMessageId = sent.message_id;
    return done(`I sent the email to ${person.email}.`, `邮件已发送给 ${person.email}。`);
  } catch (failure) {
    // A draft of a mail that may have left would invite the user to send it twice.
    if (!(failure instanceof ToolFailure) || failure.mayHaveHappened) throw failure;
    await job.tools.write("save_draft", letter, job.isWanted).catch(() => Promise.reject(failure));
    const instead = {
      en: "I saved it as a draft instead, which you can send later.",
      zh: "我已改存为草稿，您可以稍后再发送。",
    };
    return { kind: "failed", failure, instead };
  }
}

async function recipients({ to }: Mail, { tools }: Work): Promise<Contact[]> {
  if (to.includes("@")) return [{ name: to, email: to }];
  if (to === SELF) {
    return tools.find("get_preferences", {}, ({ preferences }: { preferences: { email?: unknown } }) =>
      typeof preferences.email === "string" ? [{ name: to, email: preferences.email }] : [],
    );
  }
  return tools.find("find_contacts", { name: to }, ({ contacts }: { contacts: Contact[] }) => contacts);
}

async function bodyOf({ body, file, receipt }: Mail, { tools, memory }: Work): Promise<string | undefined> {
  if (!file) return body ?? (receipt ? memory.receipt : undefined);
  const { content } = await tools.read<{ content: string }>("read_file", { path: file });
  return body ? `${body}\n\n${content}` : content;
}

/** Only the newest mail counts, and not if it is one that we sent before. */
async function findSent({ to, body }: Letter, { tools, memory }: Work): Promise<Sent | undefined> {
  const isOurs = (sent: Listed): boolean =>
    sent.id !== memory.lastMessageId && sent.body === body && sent.to?.[0] === to[0];
  const newest = ({ emails }: { emails: Listed[] }): Listed[] => emails.slice(-1).filter(isOurs);
  const [mail] = await tools.find("list_emails", { folder: "sent" }, newest);
  return mail && { message_id: mail.id };
}
