import * as z from "zod";
import { statusWithBody } from "../fields.js";
import { statusText, textReply } from "../replies.js";
import { defineFault } from "./fault.js";

/** What gateways say in place of the service behind them. */
const GATEWAY_TEXT: Record<number, string> = {
  200: "Service is starting, please retry shortly",
  401: "Unauthorized: Jwt is expired",
  403: "RBAC: access denied",
  429: "local_rate_limited",
  502: "upstream connect error or disconnect/reset before headers. reset reason: connection termination",
  503: "no healthy upstream",
  504: "upstream request timeout",
};

export const textError = defineFault({
  cause: "A gateway answers in place of the service",
  class: "unparsable",
  phase: "either",
  settings: { status: statusWithBody.default(401), message: z.string().optional() },
  replace: ({ status, message }) =>
    textReply(status, "text/plain; charset=utf-8", message ?? GATEWAY_TEXT[status] ?? statusText(status)),
  probes: [{ tier: "other" }],
});
