import { advertised } from "../../core/contract/advertised.js";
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
  openai: ({ tool_name: name, description = "", input_schema }) => ({
    type: "function",
    function: { name, description, parameters: advertised(input_schema) },
  }),
  anthropic: ({ tool_name: name, description = "", input_schema }) => ({
    name,
    description,
    input_schema: advertised(input_schema),
  }),
};

/** Nothing for an unknown format. Responses and state stay on this side of the port. */
export function toolList(contracts: Contract[], format: string): Json | undefined {
  const describe = Object.hasOwn(FORMATS, format) ? FORMATS[format] : undefined;
  return describe && { tools: contracts.map(describe) };
}
