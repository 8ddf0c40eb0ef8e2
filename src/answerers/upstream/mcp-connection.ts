import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
  Client,
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type JsonObject, mapFields } from "../../core/json.js";
import { type LongIntegers, withDigits } from "../../core/long-integers.js";
import { withoutOwnSecrets } from "../../core/secrets.js";
import { fetchByProxy } from "../../network/fetch.js";
import { HttpRefusal } from "./mcp-reply.js";
import { type Contact, timeoutOf } from "./outbound.js";

// The package writes messages with JSON.stringify, so a long integer goes through it as marked text.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

export function withMarkedIntegers(input: JsonObject, long?: LongIntegers): JsonObject {
  return withDigits(input, long && (mapFields(long, (digits) => `${MARK}${digits}`) as LongIntegers)) as JsonObject;
}

class CommandTransport extends StdioClientTransport {
  override async send(message: JSONRPCMessage): Promise<void> {
    const text = JSON.stringify(message);
    if (!text.includes(MARK)) return super.send(message);
    // The package has no public way to write a line of our own.
    const { _process } = this as unknown as { _process: ChildProcess };
    _process.stdin?.write(`${text.replace(MARKED, "$1")}\n`);
  }
}

/** `lasting` goes with every request on this connection, and the `opening` headers with its handshake. */
export async function connectToUrl(
  contact: Contact,
  lasting: Record<string, string>,
  opening: Record<string, string>,
): Promise<Client> {
  let handshake = opening;
  const fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const headers = { ...handshake, ...Object.fromEntries(new Headers(init.headers)) };
    const body = typeof init.body === "string" ? init.body.replace(MARKED, "$1") : init.body;
    const response = await fetchByProxy(url, { ...init, headers, body });
    const { status } = response;
    // This is how an older server says that it is one.
    const isOlder = headers["mcp-method"] === "server/discover" && status < 500 && status !== 401 && status !== 403;
    if (status < 400 || init.method !== "POST" || isOlder) return response;
    throw await HttpRefusal.of(response);
  };
  const requestInit = { headers: lasting, redirect: "manual" } as const;
  const transport = new StreamableHTTPClientTransport(new URL(contact.upstream.url as string), { requestInit, fetch });
  const client = await connect(transport, "auto", contact);
  handshake = {};
  return client;
}

/** The older handshake goes first, since an older server may never answer the newer one. */
export function connectToCommand(contact: Contact): Promise<Client> {
  const [command = "", ...args] = contact.upstream.command ?? [];
  const start = (mode: "legacy" | "auto"): Promise<Client> =>
    connect(new CommandTransport({ command, args, env: withoutOwnSecrets(process.env) }), mode, contact);
  return start("legacy").catch((error) => {
    const hungUp = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
    if (error instanceof ProtocolError || hungUp) return start("auto");
    throw error;
  });
}

async function connect(transport: Transport, mode: "legacy" | "auto", contact: Contact): Promise<Client> {
  const client = new Client({ name: "toolquake", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport, { signal: contact.deadline, timeout: timeoutOf(contact.upstream) });
  // The package rewrites the errors whose data it knows, so it gets each one wrapped.
  const { onmessage } = transport;
  transport.onmessage = (message, extra) =>
    onmessage?.(
      "error" in message ? { ...message, error: { ...message.error, data: { as_sent: message.error } } } : message,
      extra,
    );
  return client;
}
