// Deliveries as real behaviour on a socket.
import type { ServerResponse } from "node:http";
import { MAX_WAIT_MS } from "../core/limits.js";
import type { Outcome, Reply } from "../core/wire.js";
import type { Ticket } from "../sandbox/departures.js";
import { pause } from "../sandbox/waits.js";

const DRIPS = 20;

function writeHead(response: ServerResponse, { status, headers, body, cut }: Reply): void {
  const sized = status !== 204 && status !== 304 && cut !== "stalls";
  response.writeHead(status, sized ? { ...headers, "content-length": Buffer.byteLength(body) } : headers);
}

export function send(response: ServerResponse, reply: Reply): void {
  writeHead(response, reply);
  response.end(reply.body);
}

/** Fires when the client has gone, or `cancelled` has. */
export function clientGone(response: ServerResponse, cancelled?: AbortSignal): AbortSignal {
  const gone = new AbortController();
  if (response.destroyed || response.socket?.destroyed || cancelled?.aborted) gone.abort();
  response.once("close", () => gone.abort());
  cancelled?.addEventListener("abort", () => gone.abort());
  return gone.signal;
}

/** Waits, then replies, drips, hangs or resets. */
export async function deliver(
  response: ServerResponse,
  ticket: Ticket,
  outcome: Outcome,
  cancelled?: AbortSignal,
): Promise<void> {
  if (outcome.kind === "reply" && !ticket.wait && !ticket.dripMs && outcome.cut !== "stalls") {
    send(response, outcome);
    return ticket.left();
  }
  const gone = clientGone(response, cancelled);
  await ticket.wait?.(gone);
  if (outcome.kind === "reply" && !gone.aborted) await drip(response, outcome, ticket.dripMs, gone);

  const hangs = outcome.kind === "hang" || (outcome.kind === "reply" && outcome.cut === "stalls");
  if (hangs) await pause(MAX_WAIT_MS, gone);
  else ticket.left();

  if (cancelled?.aborted && !response.headersSent) response.writeHead(202).end();
  else if (outcome.kind === "reply" && (hangs ? cancelled?.aborted : !gone.aborted)) response.end();
  else if (response.socket && !response.socket.destroyed) response.socket.resetAndDestroy();
}

async function drip(response: ServerResponse, reply: Reply, overMs: number, gone: AbortSignal): Promise<void> {
  writeHead(response, reply);
  const bytes = Buffer.from(reply.body);
  const drips = overMs > 0 ? DRIPS : 1;
  if (overMs > 0) response.flushHeaders();
  for (let sent = 0; sent < drips; sent++) {
    await pause(overMs / drips, gone);
    if (gone.aborted) return;
    response.write(
      bytes.subarray(Math.floor((bytes.length * sent) / drips), Math.floor((bytes.length * (sent + 1)) / drips)),
    );
  }
}
