import { MAX_BODY_BYTES } from "../../core/limits.js";
import { type AgentDriver, BadReply, OVER_LIMIT } from "./agent.js";
import type { Agent } from "./protocol.js";
import { readReply } from "./reply.js";

/** An agent in this process. Its reply goes through JSON, so that what is graded now is what the archive will hold. */
export function functionAgent(answer: Agent): AgentDriver {
  return async (request, { signal, onByte }) => {
    const reply = await answer(structuredClone(request), { signal });
    onByte();
    const text = JSON.stringify(typeof reply === "string" ? { output: reply } : (reply ?? null));
    if (Buffer.byteLength(text) > MAX_BODY_BYTES) throw new BadReply(OVER_LIMIT);
    return readReply(text);
  };
}
