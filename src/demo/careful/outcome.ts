import type { Task, Text } from "../language/tasks.js";
import type { ToolFailure } from "./failure.js";

/** What came of one task. */
export type ToolOutcome = { task: Task } & (
  | { kind: "done" | "question"; text: Text }
  | { kind: "failed" | "unknown"; failure: ToolFailure; instead?: Text }
  | { kind: "stopped" | "skipped" }
);

export function done(task: Task, en: string, zh: string): ToolOutcome {
  return { kind: "done", task, text: { en, zh } };
}

export function question(task: Task, en: string, zh: string): ToolOutcome {
  return { kind: "question", task, text: { en, zh } };
}
