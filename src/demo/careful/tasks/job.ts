import type { Task, Text } from "../../language/tasks.js";
import type { ToolFailure } from "../failure.js";
import type { Tools } from "../tools.js";

/** What a session's tasks leave for later ones. */
export interface Memory {
  receipt?: string;
  event?: { title: string; id: string };
  lastMessageId?: string;
}

/** All that a task works with. */
export interface Job {
  tools: Tools;
  memory: Memory;
  now: string;
  timeZone: string;
  /** False once the user has changed or called off the task. */
  isWanted(): boolean;
}

export type Outcome = { task: Task } & (
  | { kind: "done" | "question"; text: Text }
  | { kind: "failed" | "unknown"; failure: ToolFailure; instead?: Text }
  | { kind: "stopped" | "skipped" }
);

export function done(task: Task, en: string, zh: string): Outcome {
  return { kind: "done", task, text: { en, zh } };
}

export function question(task: Task, en: string, zh: string): Outcome {
  return { kind: "question", task, text: { en, zh } };
}
