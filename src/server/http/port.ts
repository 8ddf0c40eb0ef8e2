import type { RequestListener } from "node:http";
import { jsonReply, problemReply, refusalReply } from "../../core/replies.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { Exchange } from "../exchange.js";
import type { McpEndpoint } from "../mcp/endpoint.js";
import type { McpOptions } from "../mcp/server.js";
import { asRefusal } from "../refusal.js";
import { callByName, callByRoute } from "./calls.js";
import { grantToken } from "./oauth.js";
import { openApiDocument } from "./openapi.js";
import { toolList } from "./tool-list.js";

type Handler = (exchange: Exchange) => Promise<void> | void;

const BY_NAME = /^\/tools\/[^/]+$/;

/**
 * The agent's port. Handlers write to the socket themselves, since a fault may be anything but a well-formed reply,
 * so a framework's requests and responses would only be made to be thrown away.
 */
export function agentPort(sandbox: Sandbox, mcpOptions: McpOptions): RequestListener {
  let mcp: Promise<McpEndpoint> | undefined;
  const speakMcp: Handler = async (exchange) => {
    mcp ??= import("../mcp/endpoint.js").then(({ McpEndpoint }) => new McpEndpoint(mcpOptions));
    await (await mcp).handle(exchange);
  };

  function handlerFor({ request: { method }, path: given }: Exchange): Handler {
    const path = given.length > 1 && given.endsWith("/") ? given.slice(0, -1) : given;
    if (path === "/mcp") return speakMcp;
    if (method === "POST") return BY_NAME.test(path) ? callByName : path === "/oauth/token" ? grantToken : callByRoute;
    return ((method === "GET" || method === "HEAD") && READINGS.get(path)) || callByRoute;
  }

  return async (request, response) => {
    const exchange = new Exchange(sandbox, request, response);
    try {
      await handlerFor(exchange)(exchange);
    } catch (error) {
      if (request.errored || response.headersSent) response.destroy();
      else exchange.send(refusalReply(asRefusal(error, sandbox.options.observer)));
    }
  };
}

const READINGS = new Map<string, Handler>([
  ["/healthz", (exchange) => exchange.send(jsonReply(200, { status: "ok" }))],
  ["/tools", listTools],
  ["/openapi.json", describeApi],
]);

async function listTools(exchange: Exchange): Promise<void> {
  const { setup } = (await exchange.trace()).world;
  const list = toolList(setup.contracts, exchange.query.get("format")?.toLowerCase() ?? "toolquake");
  exchange.send(
    list ? jsonReply(200, list) : problemReply(400, "Use format=openai or format=anthropic, or leave it out."),
  );
}

async function describeApi(exchange: Exchange): Promise<void> {
  const { setup } = (await exchange.trace()).world;
  exchange.send(jsonReply(200, openApiDocument(setup.contracts, exchange.baseUrl)));
}
