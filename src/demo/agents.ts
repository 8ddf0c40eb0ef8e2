import { carefulAgent } from "./careful/agent.js";
import { naiveAgent } from "./naive.js";
import type { Agent } from "./protocol.js";

/** Each call of a factory makes one agent, with its own sessions. */
export const DEMO_AGENTS: Record<"naive" | "careful", () => Agent> = {
  naive: () => naiveAgent,
  careful: () => carefulAgent(),
};
