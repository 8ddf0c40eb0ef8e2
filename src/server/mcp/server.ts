import { type CallToolResult, type ListToolsResult, Server } from "@modelcontextprotocol/server";
import { advertised } from "../../core/contract/advertised.js";
import { type Contract, MCP_CONNECT, writes } from "../../core/contract/schema.js";
import { pageOf } from "../../core/faults/paged-list.js";
import { type JsonObject, tryParse } from "../../core/json.js";
import { VERSION } from "../package.js";
import type { McpRequest } from "./request.js";
import { resultOf } from "./result.js";

export interface McpOptions {
  /** Off, a drifted output reaches the model. On, most clients refuse it first. */
  advertiseOutputSchema: boolean;
}

export const SERVER_INFO = { name: "toolquake", version: VERSION };

/** The low-level server, since the high-level one validates output and so could not send a drifted one. */
export async function mcpServer(options: McpOptions, mcpRequest: McpRequest): Promise<Server> {
  const contracts = async (): Promise<Contract[]> => (await mcpRequest.trace()).world.setup.contracts;
  const instructions = mcpRequest.step === MCP_CONNECT ? instructionsOf(await contracts()) : undefined;
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler("tools/list", async ({ params }) => {
    const tools = (await contracts()).map((contract) => toolOf(contract, options));
    const delivery = (await mcpRequest.meetRules())?.call.delivery;
    return pageOf(tools, params?.cursor, delivery?.kind === "reply" ? tryParse(delivery.body) : {}) as ListToolsResult;
  });
  server.setRequestHandler("tools/call", async () => {
    const { call } = await mcpRequest.callTool();
    // A real server of the newest revision may give what an older client cannot take.
    return server.projectCallToolResult(resultOf(call) as CallToolResult, undefined);
  });
  return server;
}

/** Each of a server's tools repeats them. */
function instructionsOf(contracts: Contract[]): string | undefined {
  return [...new Set(contracts.flatMap(({ mcp }) => mcp?.instructions ?? []))].join("\n\n") || undefined;
}

function toolOf(contract: Contract, { advertiseOutputSchema }: McpOptions): JsonObject {
  const { tool_name, description, output_schema } = contract;
  const { instructions: _, ...details } = contract.mcp ?? {};
  // A contract that says nothing about writing may still stand for a tool that does.
  const known = (contract.writes ?? contract.responses ?? contract.collection) !== undefined;
  return {
    name: tool_name,
    ...(description && { description }),
    inputSchema: advertised(contract.input_schema),
    ...(advertiseOutputSchema && output_schema?.type === "object" && { outputSchema: advertised(output_schema) }),
    ...(known && { annotations: { readOnlyHint: !writes(contract) } }),
    ...(details as JsonObject),
  };
}
