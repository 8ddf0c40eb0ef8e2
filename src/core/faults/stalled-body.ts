import { unparsableStart } from "./cut.js";
import { defineFault } from "./fault.js";

export const stalledBody = defineFault({
  cause: "The connection stalls in the middle of the reply",
  class: "hang",
  phase: "after",
  replace(_, reply) {
    const whole = reply();
    return { ...whole, body: unparsableStart(whole.body, Math.floor(whole.body.length / 2)), cut: "stalls" };
  },
  probes: [{ tier: "other" }],
});
