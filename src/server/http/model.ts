// `/model/REST`: the agent's requests to its model.
import { sha256 } from "../../core/draws.js";
import type { Client } from "../../core/engine/answerer.js";
import { SandboxError } from "../../core/errors.js";
import { deeperThan, isObject, type Json, mapFields, utf8Text } from "../../core/json.js";
import { MAX_JSON_DEPTH, MAX_MODEL_BYTES, MAX_WAIT_MS } from "../../core/limits.js";
import { MODEL_API, MODEL_OTHER, modelApiAt } from "../../core/model-api/table.js";
import { modelRefusal } from "../../core/replies.js";
import type { Call } from "../../core/trace.js";
import type { Reply } from "../../core/wire.js";
import type { LiveTrace } from "../../sandbox/live-trace.js";
import { traceClosed } from "../../sandbox/trace-engine.js";
import { pause } from "../../sandbox/waits.js";
import { recordable } from "../body.js";
import { asRefusal } from "../refusal.js";
import { clientGone, drop } from "../send.js";
import type { ToolRequest } from "../tool-request.js";

const PREFIX = "/model";
const TOO_LARGE = new SandboxError("body_too_large", "The request to the model is over the limit of 32 MiB.", 413);
/** A gateway may take its key in the body, and a provider takes there those of the MCP servers that it is to call. */
const SECRET_FIELDS = ["api_key", "authorization", "authorization_token", "headers"];

const routeOf = ({ request, path }: ToolRequest): string =>
  `${request.method} ${path.slice(PREFIX.length).replace(/\/$/, "")}`;

/** Without a model to reach, only the requests that are plainly for one, so that they are told what is missing. */
export function isForModel(incoming: ToolRequest, trace: LiveTrace): boolean {
  if (!incoming.path.startsWith(`${PREFIX}/`)) return false;
  return incoming.sandbox.servesModel(trace) || modelApiAt(routeOf(incoming)) !== undefined;
}

export async function callModel(incoming: ToolRequest): Promise<void> {
  try {
    await answer(incoming);
  } catch (error) {
    if (incoming.request.errored || incoming.response.headersSent) throw error;
    incoming.send(modelRefusal(asRefusal(error, incoming.sandbox.options.observer)));
  }
}

async function answer(incoming: ToolRequest): Promise<void> {
  const { request, response } = incoming;
  const { method = "GET", headers } = request;
  const body = await incoming.body(MAX_MODEL_BYTES);
  if (!body) throw TOO_LARGE;
  const trace = await incoming.trace();
  const { head } = trace;
  const [route, json] = [routeOf(incoming), recordable(utf8Text(body) ?? "")];
  const readable = isObject(json) && !deeperThan(json, MAX_JSON_DEPTH);

  const client: Client = { headers, route: { method, target: incoming.target.slice(PREFIX.length), body } };
  const gone = AbortSignal.any([clientGone(response), trace.closed]);
  // What has been sent on, once the stream has begun.
  let [sentChars, sending]: [number, Promise<unknown> | undefined] = [0, undefined];
  const setSecrets = (): void => {
    for (const [name, value] of Object.entries(client.secretHeaders ?? {})) response.setHeader(name, value);
  };
  client.model = {
    gone,
    relay({ status, headers: own }, delayMs) {
      sending = pause(Math.min(MAX_WAIT_MS, delayMs * head.time_scale), gone).then(() => {
        setSecrets();
        response.writeHead(status, { ...own, "x-trace-id": head.trace_id }).flushHeaders();
      });
      return (text) => {
        sentChars += text.length;
        sending = sending?.then(() => response.write(text));
      };
    },
  };

  const tool = readable && modelApiAt(route) ? MODEL_API : MODEL_OTHER;
  const input = readable ? withoutSecrets(json, 1) : digestOf(body, headers["content-type"]);
  const pending = await incoming
    .call(trace, { tool, arguments: input, via: "model", route }, client)
    .catch(async (error) => {
      await sending;
      throw error;
    });
  const { delivery, result } = pending.call;
  if (sending) return finishStream(incoming, pending.call, sentChars, sending);
  // Closing has cut the model off, and no reply will come.
  if (head.closed && result?.model?.failure) throw traceClosed(head);
  if (!delivery.layer) setSecrets();
  incoming.deliver(pending.timing, delivery);
}

function finishStream(incoming: ToolRequest, call: Call, sentChars: number, sending: Promise<unknown>): void {
  const { response } = incoming;
  const { body, cut } = call.delivery as Reply;
  const rest = call.sandbox_error ? undefined : Buffer.from(body.slice(sentChars));
  incoming.delivering = sending.then(() => {
    if (rest) response.write(rest);
    if (cut || !rest) drop(response);
    else response.end();
  });
}

/** Of the body itself, and of the tools and servers that it lists. */
function withoutSecrets(value: Json, levels: number): Json {
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, levels));
  if (!isObject(value)) return value;
  return mapFields(value, (field, name) => {
    if (SECRET_FIELDS.includes(name)) return "[key]";
    return levels > 0 && (name === "tools" || name === "mcp_servers") ? withoutSecrets(field, levels - 1) : field;
  });
}

/** Enough to know an upload again. The boundary between its parts is new each time. */
function digestOf(body: Buffer, mediaType = ""): Json {
  const boundary = /boundary="?([^";]+)/i.exec(mediaType)?.[1];
  const text = body.toString("latin1");
  return text === "" ? null : { sha256: sha256(boundary ? text.replaceAll(boundary, "") : text) };
}
