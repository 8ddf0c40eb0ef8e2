import { defineFault } from "./fault.js";

export const emptyBody = defineFault({
  cause: "The body of the reply is lost",
  class: "unparsable",
  phase: "after",
  replace: (_, reply) => ({ ...reply(), body: "" }),
  probes: [{ tier: "other" }],
});
