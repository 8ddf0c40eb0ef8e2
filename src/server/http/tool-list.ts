import { advertisedInput } from "../../core/contract/advertised.js";
import type { Contract } from "../../core/contract/schema.js";
import type { Json, JsonObject } from "../../core/json.js";

const FORMATS: Record<string, (contract: Contract) => JsonObject> = {
  toolquake: ({ tool_name, version = "1.0.0", description = "", input_schema, output_schema = null, faults = [] }) => ({
    name: tool_name,
    version,
    description,
    input_schema,
    output_schema,
    faults,
  }),
  openai: (contract) => ({
    type: "function",
    function: {
      name: contract.tool_name,
      description: contract.description ?? "",
      parameters: advertisedInput(contract),
    },
  }),
  anthropic: (contract) => ({
    name: contract.tool_name,
    description: contract.description ?? "",
    input_schema: advertisedInput(contract),
  }),
};

/** Nothing for an unknown format. Responses and state stay on this side of the port. */
export function toolList(contracts: Contract[], format: string): Json | undefined {
  return Object.hasOwn(FORMATS, format)
    ? { tools: contracts.map(FORMATS[format] as (contract: Contract) => JsonObject) }
    : undefined;
}
