import type { IncomingMessage, ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { jsonReply, problemReply, refusalReply } from "../../core/replies.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { withoutTracePrefix } from "../label.js";
import type { App } from "../listen.js";
import type { McpEndpoint } from "../mcp/endpoint.js";
import type { McpOptions } from "../mcp/server.js";
import { asRefusal } from "../refusal.js";
import { send } from "../send.js";
import { callByName, callByRoute } from "./calls.js";
import { Exchange } from "./exchange.js";
import { grantToken } from "./oauth.js";
import { openApiDocument } from "./openapi.js";
import { toolList } from "./tool-list.js";

type Handler = (exchange: Exchange) => Promise<void> | void;
type Bound = { env: { incoming: IncomingMessage; outgoing: ServerResponse } };

/** The agent's port. Handlers write to the socket themselves, since a fault may be anything but a well-formed reply. */
export function agentApp(sandbox: Sandbox, mcpOptions: McpOptions): App {
  const app: App = new Hono({ getPath: (_, options) => routedPath(options?.env?.incoming.url ?? "/") });
  let mcp: Promise<McpEndpoint> | undefined;

  const handle =
    (handler: Handler) =>
    async ({ env: { incoming, outgoing } }: Bound): Promise<Response> => {
      try {
        await handler(new Exchange(sandbox, incoming, outgoing));
      } catch (error) {
        if (incoming.errored || outgoing.headersSent) outgoing.destroy();
        else send(outgoing, refusalReply(asRefusal(error, sandbox.options.observer)));
      }
      return RESPONSE_ALREADY_SENT;
    };

  app.post("/tools/:name", handle(callByName));
  app.post("/oauth/token", handle(grantToken));
  app.get(
    "/healthz",
    handle(({ response }) => send(response, jsonReply(200, { status: "ok" }))),
  );
  app.get("/tools", handle(listTools));
  app.get("/openapi.json", handle(describeApi));
  app.all(
    "/mcp",
    handle(async (exchange) => {
      mcp ??= import("../mcp/endpoint.js").then(({ McpEndpoint }) => new McpEndpoint(mcpOptions));
      await (await mcp).handle(exchange);
    }),
  );
  app.notFound(handle(callByRoute));
  return app;
}

function routedPath(target: string): string {
  const path = withoutTracePrefix(target).split("?", 1)[0] as string;
  return path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path;
}

async function listTools(exchange: Exchange): Promise<void> {
  const { setup } = (await exchange.trace()).world;
  const list = toolList(setup.contracts, exchange.query.get("format")?.toLowerCase() ?? "toolquake");
  send(
    exchange.response,
    list ? jsonReply(200, list) : problemReply(400, "Use format=openai or format=anthropic, or leave it out."),
  );
}

async function describeApi(exchange: Exchange): Promise<void> {
  const { setup } = (await exchange.trace()).world;
  send(exchange.response, jsonReply(200, openApiDocument(setup.contracts, exchange.baseUrl)));
}
