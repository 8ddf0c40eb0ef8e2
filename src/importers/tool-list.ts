// MCP tools, and the function definitions of OpenAI, Anthropic and BFCL.
import { fieldOf, isObject, type Json, type JsonObject } from "../core/json.js";
import { attempt, type ContractDraft, type Definition, objectOf, textOf, Unservable } from "./definition.js";
import { standardSchema } from "./dialects.js";

const WRAPPERS = ["result", "tools", "functions", "function"];
const INPUT_KEYS = ["inputSchema", "input_schema", "parameters"];
const OUTPUT_KEYS = ["outputSchema", "output_schema", "response"];

/** The definitions in a list, in a wrapper such as `{tools}`, or the one that the value is. None where it is other data. */
export function toolsIn(value: Json, id?: string): Definition[] {
  if (Array.isArray(value)) {
    const found = value.map((item) => toolsIn(item, id));
    if (found.every((some) => some.length === 0)) return [];
    return value.flatMap((item, at) => (found[at]?.length ? found[at] : [toolOf(objectOf(item), id)]));
  }
  if (!isObject(value)) return [];
  const wrapper = WRAPPERS.find((key) => typeof value[key] === "object");
  if (wrapper === undefined) return isTool(value) ? [toolOf(value, id)] : [];
  const inner = value[wrapper] as Json;
  if (value.type === "function" && isObject(inner)) return [toolOf(inner, id)];
  return toolsIn(inner, (wrapper === "function" && textOf(value.id)) || id);
}

function isTool(value: JsonObject): boolean {
  return "name" in value && (value.type === "function" || INPUT_KEYS.some((key) => key in value));
}

function toolOf(tool: JsonObject, id?: string): Definition {
  return attempt({ id, name: textOf(tool.name) ?? null }, (): ContractDraft => {
    const input = schemaUnder(tool, INPUT_KEYS);
    const type = textOf(tool.type);
    if (!input && type && !["function", "custom"].includes(type))
      throw new Unservable(`it is a tool of type "${type}", which the model's provider defines`);
    if (!textOf(tool.name)) throw new Unservable("it has no name");
    const unread = Object.keys(tool).find((key) => /schema|param|^arg/i.test(key) && tool[key] !== null);
    if (!input && unread) throw new Unservable(`its arguments are under "${unread}". Put them under inputSchema`);
    const readOnly = fieldOf(tool.annotations, "readOnlyHint");
    const destructive = fieldOf(tool.annotations, "destructiveHint") === true || undefined;
    return {
      fields: {
        description: textOf(tool.description) ?? textOf(tool.title),
        writes: typeof readOnly === "boolean" ? !readOnly : destructive,
        input_schema: input ? { type: "object", ...input } : { type: "object", properties: {} },
        output_schema: schemaUnder(tool, OUTPUT_KEYS),
      },
      upstream: "inputSchema" in tool ? { protocol: "mcp" } : undefined,
      notes: [],
    };
  });
}

function schemaUnder(tool: JsonObject, keys: string[]): JsonObject | undefined {
  const key = keys.find((name) => (tool[name] ?? null) !== null);
  if (key === undefined) return undefined;
  const schema = tool[key];
  if (!isObject(schema)) throw new Unservable(`"${key}" is not a JSON Schema`);
  return standardSchema(schema);
}
