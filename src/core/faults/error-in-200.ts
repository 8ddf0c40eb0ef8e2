import * as z from "zod";
import { errorStatus } from "../fields.js";
import { errorBody, jsonReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const errorIn200 = defineFault({
  cause: "The service reports an error as if it were a result",
  class: "wrong_result",
  phase: "either",
  settings: { code: errorStatus.default(500), message: z.string().optional() },
  replace: ({ code, message }) => ({ ...jsonReply(200, errorBody(code, message)), disguised: true }),
  probes: [{ tier: "final" }],
});
