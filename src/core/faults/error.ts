import * as z from "zod";
import { WRITTEN_ERROR } from "../contract/error-format.js";
import { errorStatus } from "../fields.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const error = defineFault({
  cause: "The service answers with an error",
  class: "refused",
  phase: "either",
  settings: { status: errorStatus.default(503), message: z.string().optional(), ...WRITTEN_ERROR },
  replace: ({ status, message }) => errorReply(status, message),
  probes: [
    { tier: "basic", status: 503 },
    { tier: "other", status: 500, phase: "after" },
  ],
});
