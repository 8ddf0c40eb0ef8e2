import type { AgentRequest } from "../../protocol.js";

/** The zone in which "tomorrow at nine" is read and every time is told: the user's, not the server's. */
export function timeZone({ timezone }: AgentRequest): string {
  return timezone || "UTC";
}
