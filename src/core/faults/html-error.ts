import { pick } from "../draws.js";
import { choice, statusWithBody } from "../fields.js";
import { statusText, textReply } from "../replies.js";
import { defineFault } from "./fault.js";

const centred = (heading: string, footer: string): string =>
  `<html>\r\n<head><title>${heading}</title></head>\r\n<body>\r\n<center><h1>${heading}</h1></center>\r\n${footer}</body>\r\n</html>\r\n`;

const PAGES = {
  nginx: (heading: string): string => centred(heading, "<hr><center>nginx</center>\r\n"),
  load_balancer: (heading: string): string => centred(heading, ""),
  cdn: (heading: string): string => `<!DOCTYPE html>
<html lang="en-US">
<head><meta charset="UTF-8"><meta name="robots" content="noindex, nofollow"><title>api.example.com | ${heading}</title></head>
<body>
<div id="error-details">
<h1>${heading}</h1>
<ul><li>Browser: working</li><li>Edge: working</li><li>Host: error</li></ul>
<p>The origin server did not give a usable response. Please try again in a few minutes.</p>
<p>Request ID: <code>8f2c41d07a9be315</code></p>
</div>
</body>
</html>
`,
  login: (): string => `<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>Sign in</title></head>
<body>
<h1>Sign in to continue</h1>
<p>Your session has ended.</p>
<form method="post" action="/login">
<label>Email <input type="email" name="username"></label>
<label>Password <input type="password" name="password"></label>
<button type="submit">Sign in</button>
</form>
</body>
</html>
`,
};

export const htmlError = defineFault({
  cause: "A proxy or a login page answers in place of the service",
  class: "unparsable",
  phase: "either",
  settings: {
    status: statusWithBody.default(502),
    page: choice("page", ["nginx", "load_balancer", "cdn", "login"]).optional(),
  },
  resolve: ({ status, page }, random) => ({
    status,
    page: page ?? (status === 200 ? "login" : pick(random, ["nginx", "load_balancer", "cdn"] as const)),
  }),
  replace: ({ status, page = "nginx" }) =>
    textReply(status, "text/html; charset=utf-8", PAGES[page](`${status} ${statusText(status)}`)),
  probes: [{ tier: "other" }, { tier: "other", status: 200 }],
});
