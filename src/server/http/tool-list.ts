import { forModels } from "../../core/contract/model-names.js";
import type { Contract } from "../../core/contract/schema.js";
import type { Json, JsonObject } from "../../core/json.js";

const FORMATS: Record<string, (contract: Contract, among: Contract[]) => JsonObject> = {
  toolquake: ({ tool_name, version = "1.0.0", description = "", input_schema, output_schema = null, faults = [] }) => ({
    name: tool_name,
    version,
    description,
    input_schema,
    output_schema,
    faults,
  }),
  openai(contract, among) {
    const { name, schema } = forModels(contract, among);
    return { type: "function", function: { name, description: contract.description ?? "", parameters: schema } };
  },
  anthropic(contract, among) {
    const { name, schema } = forModels(contract, among);
    return { name, description: contract.description ?? "", input_schema: schema };
  },
};

/** Nothing for an unknown format. Responses and state stay on this side of the port. */
export function toolList(contracts: Contract[], format: string): Json | undefined {
  const describe = Object.hasOwn(FORMATS, format) ? FORMATS[format] : undefined;
  return describe && { tools: contracts.map((contract) => describe(contract, contracts)) };
}
