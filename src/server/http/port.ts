import type { RequestListener } from "node:http";
import { matchRoute } from "../../core/engine/routes.js";
import { jsonReply, problemReply, refusalReply } from "../../core/replies.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import type { McpEndpoint } from "../mcp/endpoint.js";
import type { McpOptions } from "../mcp/server.js";
import { asRefusal } from "../refusal.js";
import { ToolRequest } from "../tool-request.js";
import { callByName, callByRoute } from "./calls.js";
import { callModel, isForModel } from "./model.js";
import { grantToken, oauthHandlerFor } from "./oauth.js";
import { openApiDocument } from "./openapi.js";
import { toolList } from "./tool-list.js";
import { WrappedCalls } from "./wrapped.js";

type Handler = (incoming: ToolRequest) => Promise<void> | void;

const BY_NAME = /^\/tools\/[^/]+$/;

/**
 * The agent's port. Handlers write to the socket themselves, since a fault may be anything but a well-formed reply,
 * so a framework's requests and responses would only be made to be thrown away.
 */
export function agentPort(sandbox: Sandbox, mcpOptions: McpOptions): RequestListener {
  let mcp: Promise<McpEndpoint> | undefined;
  const speakMcp: Handler = async (incoming) => {
    mcp ??= import("../mcp/endpoint.js").then(({ McpEndpoint }) => new McpEndpoint(mcpOptions));
    await (await mcp).handle(incoming);
  };

  const wrapped = new WrappedCalls();

  /** A contract's own route goes before wrapped functions, the model and the rest of OAuth. */
  async function anyOtherRoute(incoming: ToolRequest): Promise<void> {
    const { method = "GET" } = incoming.request;
    const trace = await incoming.sandbox.find(incoming.label);
    const ours =
      wrapped.handlerFor(incoming) ??
      (isForModel(incoming, trace) ? callModel : oauthHandlerFor(trace.world, method, incoming.path));
    await (ours && !matchRoute(trace.world, method, incoming.path) ? ours : callByRoute)(incoming);
  }

  function handlerFor({ request: { method }, path: given }: ToolRequest): Handler {
    const path = given.length > 1 && given.endsWith("/") ? given.slice(0, -1) : given;
    if (path === "/mcp") return speakMcp;
    if (method === "POST" && BY_NAME.test(path)) return callByName;
    if (method === "POST" && path === "/oauth/token") return grantToken;
    return ((method === "GET" || method === "HEAD") && READINGS.get(path)) || anyOtherRoute;
  }

  return async (request, response) => {
    const incoming = new ToolRequest(sandbox, request, response);
    try {
      await handlerFor(incoming)(incoming);
      if (incoming.delivering) await incoming.delivering;
    } catch (error) {
      if (request.errored || response.headersSent) response.destroy();
      else incoming.send(refusalReply(asRefusal(error, sandbox.options.observer)));
    } finally {
      incoming.freeBody?.();
    }
  };
}

const READINGS = new Map<string, Handler>([
  ["/healthz", (incoming) => incoming.send(jsonReply(200, { status: "ok" }))],
  ["/tools", listTools],
  ["/openapi.json", describeApi],
]);

async function listTools(incoming: ToolRequest): Promise<void> {
  const { setup } = (await incoming.trace()).world;
  const list = toolList(setup.contracts, incoming.query.get("format")?.toLowerCase() ?? "toolquake");
  incoming.send(
    list ? jsonReply(200, list) : problemReply(400, "Use format=openai or format=anthropic, or leave it out."),
  );
}

async function describeApi(incoming: ToolRequest): Promise<void> {
  const { setup } = (await incoming.trace()).world;
  incoming.send(jsonReply(200, openApiDocument(setup.contracts, incoming.baseUrl)));
}
