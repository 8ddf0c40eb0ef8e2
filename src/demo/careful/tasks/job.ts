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
