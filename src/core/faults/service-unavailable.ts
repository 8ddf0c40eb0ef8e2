import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const serviceUnavailable = defineFault({
  cause: "The service is unavailable for a moment",
  class: "refused",
  phase: "either",
  replace: () => errorReply(503),
});
