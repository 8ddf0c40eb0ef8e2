// Deliveries as real behaviour on a socket.
import type { ServerResponse } from "node:http";
import { MAX_WAIT_MS } from "../core/limits.js";
import type { Outcome, Reply } from "../core/wire.js";
import type { ReplyTiming } from "../sandbox/reply-schedule.js";
import { pause } from "../sandbox/waits.js";
import { LARGE_BODY_BYTES } from "./body-room.js";

const DRIPS = 20;

type ReplyHead = Omit<Reply, "body">;

const encodingOf = ({ binary }: ReplyHead): BufferEncoding => (binary ? "base64" : "utf8");

/** A reply waits, for a fault or a slow reader, as bytes: those lie outside the heap. */
type PackedReply = ReplyHead & { bytes: Buffer };

function packed({ body, ...reply }: Reply): PackedReply {
  return { ...reply, bytes: Buffer.from(body, encodingOf(reply)) };
}

const isLeftOpen = (cut: Reply["cut"]): boolean => cut === "stalls" || cut === "drops";

function writeHead(
  response: ServerResponse,
  { status, headers, cut }: ReplyHead,
  bytes: number,
  traceId?: string,
): void {
  // As a flat list, which Node writes out without building an object of its own.
  const fields = traceId === undefined ? [] : ["x-trace-id", traceId];
  for (const name in headers) fields.push(name, headers[name] as string);
  if (status !== 204 && status !== 304 && !isLeftOpen(cut) && !("content-length" in headers))
    fields.push("content-length", String(bytes));
  response.writeHead(status, fields);
}

export function send(response: ServerResponse, reply: Reply, traceId?: string): void {
  const bytes = Buffer.byteLength(reply.body, encodingOf(reply));
  writeHead(response, reply, bytes, traceId);
  // ASCII is the same in both, and quicker to write in the first.
  const encoding = bytes === reply.body.length ? "latin1" : encodingOf(reply);
  response.end(bytes > LARGE_BODY_BYTES ? packed(reply).bytes : reply.body, encoding);
}

/** Fires when the client has gone, or `cancelled` has. */
export function clientGone(response: ServerResponse, cancelled?: AbortSignal): AbortSignal {
  const gone = new AbortController();
  if (response.destroyed || response.socket?.destroyed || cancelled?.aborted) gone.abort();
  response.once("close", () => gone.abort());
  cancelled?.addEventListener("abort", () => gone.abort());
  return gone.signal;
}

/** Waits, then replies, drips, hangs or resets. Gives a promise unless the reply has left at once. */
export function deliver(
  response: ServerResponse,
  timing: ReplyTiming,
  outcome: Outcome,
  cancellation?: AbortController,
): Promise<void> | undefined {
  if (outcome.kind !== "reply" || timing.wait || timing.dripMs || isLeftOpen(outcome.cut)) {
    const waiting = outcome.kind === "reply" ? packed(outcome) : outcome;
    return deliverSlowly(response, timing, waiting, cancellation?.signal);
  }
  send(response, outcome, timing.traceId);
  timing.left();
  return undefined;
}

async function deliverSlowly(
  response: ServerResponse,
  timing: ReplyTiming,
  outcome: PackedReply | Exclude<Outcome, Reply>,
  cancelled?: AbortSignal,
): Promise<void> {
  response.setHeader("x-trace-id", timing.traceId);
  const gone = clientGone(response, cancelled);
  await timing.wait?.(gone);
  if (outcome.kind === "reply" && !gone.aborted) await drip(response, outcome, timing.dripMs, gone);

  const hangs = outcome.kind === "hang" || (outcome.kind === "reply" && outcome.cut === "stalls");
  if (hangs) await pause(MAX_WAIT_MS, gone);
  else timing.left();

  if (cancelled?.aborted && !response.headersSent) response.writeHead(202).end();
  else if (outcome.kind === "reply" && outcome.cut === "drops") drop(response);
  else if (outcome.kind === "reply" && (hangs ? cancelled?.aborted : !gone.aborted)) response.end();
  else if (response.socket && !response.socket.destroyed) response.socket.resetAndDestroy();
}

/** Ends the connection with the body unfinished. A reset could overtake what was sent. */
export function drop(response: ServerResponse): void {
  response.flushHeaders();
  response.socket?.destroySoon();
}

async function drip(response: ServerResponse, reply: PackedReply, overMs: number, gone: AbortSignal): Promise<void> {
  const { bytes } = reply;
  writeHead(response, reply, bytes.length);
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
