import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { App } from "../hono.js";
import { PACKAGE_ROOT } from "../package.js";
import type { ControlOptions } from "./options.js";

const SCRIPT = join(PACKAGE_ROOT, "dist/dashboard/app.js");

// One script of ours, no inline code or style, and no way to turn a string into markup.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "connect-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#1b57b8"/>
<path d="M4 17h6l3-9 5 17 3-11 2 3h5" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

const pageOf = (locked: boolean): string => `<!doctype html>
<html lang="en"${locked ? " data-locked" : ""}>
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<title>toolquake</title><link rel="icon" href="icon.svg"><script type="module" src="app.js"></script></head>
<body><noscript>The dashboard needs JavaScript. The same data is under /api/traces.</noscript></body>
</html>
`;

function file(body: string, type: string): Response {
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
  };
  return new Response(body, { headers });
}

/** The dashboard's own files. They hold no data, so they need no token. Where there is one, the page asks for it. */
export function addPageRoutes(routes: App, { token, queries }: ControlOptions): void {
  routes.get("/", () => {
    queries.start();
    return file(pageOf(Boolean(token)), "text/html");
  });
  routes.get("/app.js", async () => file(await readFile(SCRIPT, "utf8"), "text/javascript"));
  // By this an open page knows that the sandbox is there, and whether it has been restarted.
  const instance = randomUUID();
  routes.get("/instance", () => file(instance, "text/plain"));
  routes.get("/icon.svg", () => file(ICON, "image/svg+xml"));
}
