import type { Client } from "../../core/engine/answerer.js";
import { matchRoute } from "../../core/engine/routes.js";
import { jsonReply, problemReply } from "../../core/replies.js";
import { originOf } from "../../core/trace.js";
import { decoded } from "../../core/words.js";
import type { Arrival, LiveTrace } from "../../sandbox/live-trace.js";
import { readJson, TOO_LARGE } from "../body.js";
import type { ToolRequest } from "../tool-request.js";
import { ownCookie, withOwnLinks } from "./links.js";
import { routeArguments } from "./route-arguments.js";

const MAX_NAME_CHARS = 200;
const INDEX = {
  name: "toolquake",
  tools: "GET /tools",
  call: "POST /tools/NAME",
  mcp: "/mcp",
  openapi: "GET /openapi.json",
};

/** `POST /tools/NAME`, unless that is no tool and a contract has it as its own route. */
export async function callByName(incoming: ToolRequest): Promise<void> {
  const body = await incoming.body();
  const trace = await incoming.sandbox.find(incoming.label);
  const tool = decoded(incoming.path.slice("/tools/".length).replace(/\/$/, "")).slice(0, MAX_NAME_CHARS);
  if (!trace.world.target(tool) && matchRoute(trace.world, "POST", incoming.path)) return answerRoute(incoming, body);
  await answer(incoming, trace, { tool, ...readJson(body), via: "http" });
}

/** Any other request: a contract's own route, or a recorded miss. */
export async function callByRoute(incoming: ToolRequest): Promise<void> {
  await answerRoute(incoming, await incoming.body());
}

async function answerRoute(incoming: ToolRequest, body: Buffer | undefined): Promise<void> {
  const { request, response, path, target } = incoming;
  const { method = "GET", headers } = request;
  const { world } = await incoming.trace();
  const match = matchRoute(world, method, path);
  if (!match) {
    if (path === "/") return incoming.send(jsonReply(200, INDEX));
    // What browsers and MCP clients probe for is no call of a tool.
    if (/^\/(favicon\.ico|\.well-known\/)/.test(path))
      return incoming.send(problemReply(404, "There is nothing here."));
    if (/^\/(tools\/[^/]+|oauth\/token)$/.test(path)) {
      response.setHeader("allow", "POST");
      return incoming.send(problemReply(405, "Use POST."));
    }
  }
  const reading = !body
    ? TOO_LARGE
    : match
      ? await routeArguments(match, { query: incoming.query, headers, body })
      : { arguments: null };
  const tool = match?.contract.tool_name ?? `${method} ${decoded(path)}`.slice(0, MAX_NAME_CHARS);
  // Found again, since reading a form takes long enough for the trace to have left memory.
  const trace = await incoming.trace();
  await answer(incoming, trace, { tool, ...reading, via: "route" }, body && { method, target, body });
}

async function answer(
  incoming: ToolRequest,
  trace: LiveTrace,
  arrival: Arrival,
  route?: Client["route"],
): Promise<void> {
  const { request, response } = incoming;
  const client: Client = { headers: request.headers, route };
  if (!route && incoming.target !== incoming.path) client.query = incoming.query;
  const pending = await incoming.call(trace, arrival, client);
  const { tool, result, faults, delivery, sandbox_error } = pending.call;
  const mayHaveHeaders = faults.length > 0 || result?.declared || originOf(result);
  const contract = mayHaveHeaders && trace.world.target(tool)?.contract;
  if (delivery.kind !== "reply" || !contract) return incoming.deliver(pending.timing, delivery);
  const isTheServices = !sandbox_error && (delivery.cut || !(delivery.layer || delivery.disguised));
  for (const [name, values] of Object.entries((isTheServices && client.secretHeaders) || {}))
    response.setHeader(
      name,
      [values].flat().map((value) => ownCookie(value, contract, incoming)),
    );
  incoming.deliver(pending.timing, withOwnLinks(delivery, contract, incoming));
}
