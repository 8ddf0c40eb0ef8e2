import { once } from "node:events";
import { linesOf } from "../../core/bounded-bytes.js";
import { fieldOf, type Json } from "../../core/json.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { pause } from "../../sandbox/waits.js";
import { Cancellations } from "./cancellations.js";
import { type Id, INVALID_REQUEST, idOf, type RpcMessage, readMessages, rpcError } from "./json-rpc.js";
import type { McpConnection } from "./request.js";
import { type McpReply, Responder } from "./responder.js";
import type { McpOptions } from "./server.js";
import { errorResponse, showsAs } from "./translate.js";

const TOO_LONG = rpcError(undefined, INVALID_REQUEST, "The line is over the limit of 8 MiB.");

/** MCP on this process's stdin and stdout. Resolves once stdin has ended and all is answered, or the host has gone. */
export async function serveOverStdio(sandbox: Sandbox, options: McpOptions, traceId?: string): Promise<void> {
  const responder = new Responder(options);
  const cancellations = new Cancellations();
  const connection: McpConnection = {
    label: { traceId },
    observer: sandbox.options.observer,
    traceKeys: sandbox.options.traceKeys,
    find: (label) => sandbox.find(label),
    call: (trace, arrival, mcp) => sandbox.call(trace, arrival, { headers: {}, mcp }),
  };

  const textFor = async (message: RpcMessage): Promise<string> => {
    const { cancellation, end } = cancellations.begin("host", [message]);
    const cancelled = cancellation.signal;
    try {
      const answer = await responder.answer(connection, message, {
        headers: headersFor(message.value),
        cancelled: () => cancelled,
        notify: (notification) => writeLine(JSON.stringify(notification)),
      });
      const timing = answer.pending?.timing;
      await timing?.wait?.(cancelled);
      // One line cannot be dripped without holding up the others.
      await pause(timing?.dripMs ?? 0, cancelled);
      const text = cancelled.aborted ? "" : textOf(answer, idOf(message.value));
      // Later, so that a reply which waits for this one is written after it.
      if (text) setImmediate(() => timing?.left());
      return text;
    } finally {
      end();
    }
  };

  const respond = async (line: Buffer | undefined): Promise<void> => {
    const read = line ? readMessages(line) : { error: TOO_LONG };
    if ("error" in read) return writeLine(JSON.stringify(read.error));
    const text = (await Promise.all(read.messages.map(textFor))).filter(Boolean).join(",");
    if (text) await writeLine(read.batch ? `[${text}]` : text);
  };

  const serve = async (): Promise<void> => {
    const unanswered = new Set<Promise<unknown>>();
    for await (const { line } of linesOf(process.stdin, MAX_BODY_BYTES)) {
      const responding: Promise<unknown> = respond(line).finally(() => unanswered.delete(responding));
      unanswered.add(responding);
    }
    await Promise.all(unanswered);
  };
  // A write to a host that has gone must not end the process before its store is closed.
  process.stdout.on("error", () => {});
  await Promise.race([serve(), once(process.stdout, "error")]);
}

function writeLine(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

/** What a client would have sent with this message over HTTP, where newer revisions repeat parts of it in headers. */
function headersFor(message: Json): Record<string, string> {
  const params = fieldOf(message, "params");
  const revision = fieldOf(fieldOf(params, "_meta"), "io.modelcontextprotocol/protocolVersion");
  const textIn = (value: Json | undefined): string => (typeof value === "string" ? value : "");
  const ascii = (value: Json | undefined): string => textIn(value).replace(/[^!-~]/g, "?");
  return {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...(revision !== undefined && {
      "mcp-protocol-version": ascii(revision),
      "mcp-method": ascii(fieldOf(message, "method")),
      "mcp-name": `=?base64?${Buffer.from(textIn(fieldOf(params, "name") ?? fieldOf(params, "uri"))).toString("base64")}?=`,
    }),
  };
}

/** A pipe has no statuses and no connection to lose, so most trouble on the transport becomes a JSON-RPC error. */
function textOf({ pending, outcome }: McpReply, id: Id): string {
  if (outcome.kind === "hang" || (outcome.kind === "reply" && outcome.cut === "stalls")) return "";
  const isError = pending && showsAs(pending.call) === "transport" && !("cut" in outcome);
  if (isError) return JSON.stringify(errorResponse(id, pending.call));
  return outcome.kind === "reply" ? outcome.body : "";
}
