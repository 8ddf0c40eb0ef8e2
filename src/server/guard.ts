import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { SandboxError } from "../core/errors.js";

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[|\]$/g, "");
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

const hostnameIn = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : "");

/** Keeps web pages out: one on another origin, and one whose name has been pointed at this machine. */
export function browserGuard(
  boundTo: string,
  allowHosts: string[],
): (headers: IncomingHttpHeaders) => SandboxError | undefined {
  const allowed = new Set(allowHosts.map((host) => hostnameIn(`http://${host}`) || host));
  const checksHost = isLoopback(boundTo);
  let lastGoodHost: string | undefined;

  return ({ host = "", origin }) => {
    if (checksHost && host !== lastGoodHost) {
      const name = hostnameIn(`http://${host}`);
      if (!isLoopback(name) && !allowed.has(name)) {
        return new SandboxError(
          "foreign_host",
          `The Host "${name}" is not allowed. Start toolquake with --allow-host ${name}.`,
          403,
        );
      }
      lastGoodHost = host;
    }
    if (origin === undefined || origin.replace(/^https?:\/\//, "") === host || allowed.has(hostnameIn(origin)))
      return undefined;
    return new SandboxError(
      "foreign_origin",
      "Pages on other origins may not call the sandbox. See --allow-host.",
      403,
    );
  };
}
