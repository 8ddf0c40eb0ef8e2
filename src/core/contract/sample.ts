import { orUndefined } from "../errors.js";
import { isObject, type Json } from "../json.js";
import { generateOutput } from "./generate.js";
import type { Contract } from "./schema.js";
import { certainPartsOf, requiredFields } from "./schema-parts.js";
import { compileTool } from "./tool.js";

/** Arguments to try a tool with: as few as its schema allows. */
export function sampleInput(contract: Contract, clockMs: number): Json | undefined {
  const { tool_name: tool, input_schema } = contract;
  const { checkInput } = compileTool(contract);
  // The later revision is about replies: it would empty a `page_token`, and leave out a password.
  const key = { seed: "", tool, input: null, clockMs, revision: 1 };
  return orUndefined(() => {
    const full = generateOutput({ type: "object", ...input_schema }, checkInput, key);
    const required = requiredFields(certainPartsOf(input_schema, input_schema));
    const least = isObject(full)
      ? Object.fromEntries(Object.entries(full).filter(([name]) => required.includes(name)))
      : full;
    return checkInput(least).length === 0 ? least : full;
  });
}
