import { defineFault } from "./fault.js";

export const emptyBody = defineFault({
  phase: "after",
  settings: {},
  replace: (_, reply) => ({ ...reply(), body: "" }),
});
