import { type CallToolResult, type ListToolsResult, Server } from "@modelcontextprotocol/server";
import { advertised } from "../../core/contract/advertised.js";
import { type Contract, writes } from "../../core/contract/schema.js";
import type { JsonObject } from "../../core/json.js";
import { VERSION } from "../package.js";
import type { McpRequest } from "./request.js";
import { resultOf } from "./translate.js";

export interface McpOptions {
  /** Off, a drifted output reaches the model. On, most clients refuse it first. */
  advertiseOutputSchema: boolean;
}

/** The low-level server, since the high-level one validates output and so could not send a drifted one. */
export function mcpServer(options: McpOptions, mcpRequest: McpRequest): Server {
  const server = new Server({ name: "toolquake", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", async () => {
    const { contracts } = (await mcpRequest.trace()).world.setup;
    return { tools: contracts.map((contract) => toolOf(contract, options)) } as ListToolsResult;
  });
  server.setRequestHandler("tools/call", async ({ params }) => {
    const { call } = await mcpRequest.callTool(params.name);
    return resultOf(call) as CallToolResult;
  });
  return server;
}

function toolOf(contract: Contract, { advertiseOutputSchema }: McpOptions): JsonObject {
  const { tool_name, description, output_schema } = contract;
  // A contract that says nothing about writing may still stand for a tool that does.
  const known = contract.writes !== undefined || contract.responses !== undefined;
  return {
    name: tool_name,
    ...(description && { description }),
    inputSchema: advertised(contract.input_schema),
    ...(advertiseOutputSchema && output_schema?.type === "object" && { outputSchema: advertised(output_schema) }),
    ...(known && { annotations: { readOnlyHint: !writes(contract) } }),
  };
}
