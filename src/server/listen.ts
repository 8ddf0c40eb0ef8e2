import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../core/errors.js";
import { refusalReply } from "../core/replies.js";
import { browserGuard } from "./guard.js";
import { send } from "./send.js";

export interface Address {
  host: string;
  port: number;
  allowHosts: string[];
  /** What the flags of this port start with, for the remedy in an error. */
  flagPrefix: "--" | "--control-";
}

export interface Listener {
  url: string;
  /** Drops every connection, hangs among them. */
  close(): Promise<void>;
}

const TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 1000,
  // An idle connection stays, so that no client meets a reset that no rule asked for. TCP's probes find the dead ones.
  keepAliveTimeout: 0,
  keepAlive: true,
  keepAliveInitialDelay: 60_000,
};

export async function listen(
  handle: RequestListener,
  { host, port, allowHosts, flagPrefix }: Address,
): Promise<Listener> {
  const guard = browserGuard(host, allowHosts);
  const server = createServer(TIMEOUTS, (request, response) => {
    const refusal = guard(request.headers);
    if (refusal) send(response, refusalReply(refusal));
    else handle(request, response);
  });
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new UserError(
      taken
        ? `port ${port} is taken. Stop what uses it, or choose another with ${flagPrefix}port (0 picks a free one)`
        : `cannot listen on ${host}:${port} (${messageOf(error)}). Check ${flagPrefix}host and ${flagPrefix}port`,
    );
  }
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${reachable}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
