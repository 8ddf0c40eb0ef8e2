import type { Task, Text } from "../language/tasks.js";
import type { ToolFailure } from "./failure.js";

/** How a task ended. */
export type Ending =
  | { kind: "done" | "question"; text: Text }
  | { kind: "failed" | "unknown"; failure: ToolFailure; instead?: Text }
  | { kind: "stopped" | "skipped" };

export type ToolOutcome = Ending & { task: Task };

export const done = (en: string, zh: string): Ending => ({ kind: "done", text: { en, zh } });
export const question = (en: string, zh: string): Ending => ({ kind: "question", text: { en, zh } });
