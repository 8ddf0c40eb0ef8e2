import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const serviceUnavailable = defineFault({
  phase: "either",
  settings: {},
  replace: () => errorReply(503),
});
