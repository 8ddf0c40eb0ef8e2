// The worked example. This file runs the conversation, tasks/ do the work, and habits/ are what makes it careful.

import { LRUCache } from "lru-cache";
import { ABILITIES, goalOf, type Message, type Task, type Text } from "../language/tasks.js";
import { understand } from "../language/understand.js";
import type { Agent, AgentRequest } from "../protocol.js";
import type { Ending, ToolOutcome } from "./ending.js";
import { ToolFailure } from "./failure.js";
import { HABITS, type Habits } from "./habits/table.js";
import { EMPTY_PLAN, type VersionedPlan, wasMoved } from "./habits/versioned-plan.js";
import { book } from "./tasks/book.js";
import type { Memory, Work } from "./tasks/job.js";
import { mail } from "./tasks/mail.js";
import { pay } from "./tasks/pay.js";
import { policy } from "./tasks/policy.js";
import { search } from "./tasks/search.js";
import { Tools } from "./tools.js";

const MAX_SESSIONS = 1000;

interface Session {
  plan: VersionedPlan;
  tools: Tools;
  memory: Memory;
  /** The task in hand. A message that arrives meanwhile is an interruption. */
  working?: Task;
}

/** `careful`, or with some habits swapped, an agent that has just those bugs. */
export function carefulAgent(swapped: Partial<Habits> = {}): Agent {
  const habits = { ...HABITS, ...swapped };
  const sessions = new LRUCache<string, Session>({ max: MAX_SESSIONS });

  return async (request) => {
    const session = sessions.get(request.session_id) ?? {
      plan: EMPTY_PLAN,
      tools: new Tools(request.sandbox_url, habits),
      memory: {},
    };
    sessions.set(request.session_id, session);

    const message = understand(request.input);
    const before = session.plan;
    session.plan = habits.revisePlan(before, message, session.working !== undefined);
    const said = session.working
      ? [acknowledge(session.working, session, before)]
      : session.plan === before || session.plan.todo.length === 0
        ? [idleAnswer(message)]
        : (await work(session, request, habits)).map(habits.report);
    const output = said.map((text) => text[message.language]).join("\n");
    return { output, version: "careful", state: { plan_version: session.plan.version } };
  };
}

/** Works through the plan, which an interruption may change at any `await`. */
async function work(session: Session, request: AgentRequest, habits: Habits): Promise<ToolOutcome[]> {
  const { tools, memory } = session;
  const outcomes: ToolOutcome[] = [];
  tools.beginTurn();
  while (session.plan.todo[0]) {
    const task = session.plan.todo[0];
    const isWanted = (): boolean => session.plan.todo.includes(task);
    session.working = task;
    const job = { tools, memory, isWanted, now: request.now, timeZone: habits.timeZone(request) };
    const ending = await perform(task, job).finally(() => {
      session.working = undefined;
    });
    const outcome = { ...ending, task };

    if (outcome.kind === "done") {
      outcomes.push(outcome);
      session.plan = { ...session.plan, todo: session.plan.todo.filter((other) => other !== task) };
    } else if (isWanted() || outcome.kind === "unknown") {
      // Later tasks may build on this one, so they wait for the user too.
      const skipped = session.plan.todo.slice(1).map((later): ToolOutcome => ({ kind: "skipped", task: later }));
      if (outcome.kind !== "question") session.plan = { ...session.plan, todo: [] };
      return [...outcomes, outcome, ...skipped];
    } else if (!wasMoved(task, session.plan)) outcomes.push({ kind: "stopped", task });
  }
  return outcomes;
}

async function perform(task: Task, job: Work): Promise<Ending> {
  try {
    if (task.kind === "pay") return await pay(task, job);
    if (task.kind === "mail") return await mail(task, job);
    if (task.kind === "policy") return await policy(task, job);
    return await (task.kind === "book" ? book(task, job) : search(task, job));
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    return { kind: error.mayHaveHappened ? "unknown" : "failed", failure: error };
  }
}

/** Answers an interruption at once. What came of the work is told by the turn that does it. */
function acknowledge(working: Task, { plan, tools }: Session, before: VersionedPlan): Text {
  const { en, zh } = goalOf(working);
  if (plan === before) return { en: `I am still trying to ${en}.`, zh: `我还在${zh}，请稍等。` };
  if (plan.todo.length > 0) return { en: "Understood. I will go by that.", zh: "明白，我会按新的要求办。" };
  if (!tools.isWriting) return { en: `Understood. I will not ${en}.`, zh: `明白，我不会${zh}。` };
  return {
    en: `I am stopping, but my request to ${en} has left already and may still go through. I will tell you what came of it.`,
    zh: `我这就停下，但${zh}的请求已经在途中，可能仍会生效。有结果后我会告诉您。`,
  };
}

function idleAnswer({ stop }: Message): Text {
  if (!stop) return ABILITIES;
  return {
    en: "I will do nothing more. I cannot undo what has happened already.",
    zh: "我不会再做任何操作，但无法撤销此前的操作。",
  };
}
