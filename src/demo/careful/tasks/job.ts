import type { Tools } from "../tools.js";

export type Span = { from: string; to: string };

/** What a session's tasks leave for later ones. */
export interface Memory {
  receipt?: string;
  /** The last event that we tried to create. It has no id until we know that it exists. */
  event?: { title: string; span: Span; id?: string };
  lastMessageId?: string;
}

/** All that a task works with. */
export interface Work {
  tools: Tools;
  memory: Memory;
  now: string;
  timeZone: string;
  /** False once the user has changed or called off the task. */
  isWanted(): boolean;
}
