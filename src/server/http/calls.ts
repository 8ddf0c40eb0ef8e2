import { jsonReply, problemReply } from "../../core/replies.js";
import { readBody, readJson, TOO_LARGE } from "../body.js";
import type { Exchange } from "../exchange.js";
import { decoded } from "../label.js";
import { deliver } from "../send.js";
import { routeArguments } from "./route-arguments.js";
import { matchRoute } from "./routes.js";

const MAX_NAME_CHARS = 200;
const INDEX = {
  name: "toolquake",
  tools: "GET /tools",
  call: "POST /tools/NAME",
  mcp: "/mcp",
  openapi: "GET /openapi.json",
};

/** `POST /tools/NAME`, unless that is no tool and a contract has it as its own route. */
export async function callByName(exchange: Exchange): Promise<void> {
  const body = await readBody(exchange.request);
  const trace = await exchange.sandbox.find(exchange.label);
  const tool = decoded(exchange.path.slice("/tools/".length).replace(/\/$/, "")).slice(0, MAX_NAME_CHARS);
  if (!trace.world.target(tool) && matchRoute(trace.world, "POST", exchange.path)) return answerRoute(exchange, body);
  const ticket = await exchange.call(trace, { tool, ...readJson(body), via: "http" });
  return deliver(exchange.response, ticket, ticket.call.delivery);
}

/** Any other request: a contract's own route, or a recorded miss. */
export async function callByRoute(exchange: Exchange): Promise<void> {
  await answerRoute(exchange, await readBody(exchange.request));
}

async function answerRoute(exchange: Exchange, body: Buffer | undefined): Promise<void> {
  const { request, response, path, target } = exchange;
  const { method = "GET", headers } = request;
  const { world } = await exchange.trace();
  const match = matchRoute(world, method, path);
  if (!match) {
    if (path === "/") return exchange.send(jsonReply(200, INDEX));
    // What browsers and MCP clients probe for is no call of a tool.
    if (/^\/(favicon\.ico|\.well-known\/)/.test(path))
      return exchange.send(problemReply(404, "There is nothing here."));
    if (/^\/(tools\/[^/]+|oauth\/token)$/.test(path)) {
      response.setHeader("allow", "POST");
      return exchange.send(problemReply(405, "Use POST."));
    }
  }
  const reading = !body
    ? TOO_LARGE
    : match
      ? await routeArguments(match, { query: exchange.query, headers, body })
      : { arguments: null };
  const tool = match?.contract.tool_name ?? `${method} ${decoded(path)}`.slice(0, MAX_NAME_CHARS);
  // Found again, since reading a form takes long enough for the trace to have left memory.
  const ticket = await exchange.call(
    await exchange.trace(),
    { tool, ...reading, via: "route" },
    body && { target, body },
  );
  await deliver(response, ticket, ticket.call.delivery);
}
