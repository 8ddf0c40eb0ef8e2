import { BUILT_IN_TOOLS } from "./contract/schema.js";
import { UNANSWERED } from "./errors.js";
import type { CallRequest, LogNotes } from "./wire.js";

type Asked = Pick<CallRequest, "tool"> & Partial<Pick<CallRequest, "via">>;

/** By how it came, since a user's own tool may be called `model_api`. */
export function isModelCall({ via }: Asked): boolean {
  return via === "model";
}

/** It is for one of the user's tools, or for a tool that does not exist. */
export function isToolCall(call: Asked): boolean {
  return !BUILT_IN_TOOLS.includes(call.tool) && !isModelCall(call);
}

export function isUnanswered({ sandbox_error }: { sandbox_error?: string }): boolean {
  return sandbox_error === UNANSWERED.code;
}

/** Whether the log that this call is from cannot tell that. */
export function logLacks(
  { logged }: Pick<CallRequest, "logged">,
  what: NonNullable<LogNotes["unknown"]>[number],
): boolean {
  return logged?.unknown?.includes(what) === true;
}
