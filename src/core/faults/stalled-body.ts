import * as z from "zod";
import { unparsableStart } from "./cut.js";
import { defineFault } from "./fault.js";

export const stalledBody = defineFault({
  cause: "The connection stalls in the middle of the reply",
  class: "hang",
  phase: "after",
  settings: { whole: z.boolean().optional() },
  replace({ whole }, reply) {
    const sent = reply();
    if (whole) return { ...sent, cut: "stalls", whole };
    return { ...sent, body: unparsableStart(sent.body, Math.floor(sent.body.length / 2)), cut: "stalls" };
  },
  probes: [{ tier: "other" }],
});
