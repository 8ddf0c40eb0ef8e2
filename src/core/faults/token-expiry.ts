import { OAUTH_TOKEN } from "../contract/schema.js";
import { errorReply } from "../replies.js";
import { defineFault } from "./fault.js";

export const tokenExpiry = defineFault({
  cause: "The access token has expired",
  class: "expiry",
  phase: "before",
  // Otherwise there would be no way out.
  suits: ({ contract }) => !contract.renews_token && contract.tool_name !== OAUTH_TOKEN,
  replace: () =>
    errorReply(401, "The access token expired", {
      "www-authenticate": 'Bearer error="invalid_token", error_description="The access token expired"',
    }),
  linger: (_, first) => ({
    meet: (call) => (call.credential === first.credential ? {} : "passes"),
    // The endpoint gives a new token, and the old one stays dead.
    endsWith: (renewal) => renewal === "tool" || first.credential === undefined,
  }),
  probes: [{ tier: "basic", scope: "*" }],
});
