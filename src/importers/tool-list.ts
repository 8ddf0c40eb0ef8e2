// MCP tools, and the function definitions of OpenAI, Anthropic and BFCL.
import { MCP_TOOL_DETAILS } from "../core/contract/mcp.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../core/json.js";
import { attempt, type ContractDraft, type Definition, objectOf, textOf, Unservable } from "./definition.js";
import { standardSchema } from "./dialects.js";

const WRAPPERS = ["result", "tools", "functions", "function"];
const INPUT_KEYS = ["inputSchema", "input_schema", "parameters"];
const OUTPUT_KEYS = ["outputSchema", "output_schema", "response"];
const KEY_ARGUMENT = /^(x[-_]?)?idempoten(t|cy|ce)[-_]?(key|token|id)$|^client[-_]?request[-_]?token$/i;

/** What a wrapper says of the tools in it. */
interface Wrapping {
  id?: string;
  instructions?: string;
}

/** The definitions in a list, in a wrapper such as `{tools}`, or the one that the value is. None where it is other data. */
export function toolsIn(value: Json, around: Wrapping = {}): Definition[] {
  if (Array.isArray(value)) {
    const found = value.map((item) => toolsIn(item, around));
    if (found.every((some) => some.length === 0)) return [];
    return value.flatMap((item, at) => (found[at]?.length ? found[at] : [toolOf(objectOf(item), around)]));
  }
  if (!isObject(value)) return [];
  const wrapper = WRAPPERS.find((key) => typeof value[key] === "object");
  if (wrapper === undefined) return isTool(value) ? [toolOf(value, around)] : [];
  const inner = value[wrapper] as Json;
  if (value.type === "function" && isObject(inner)) return [toolOf(inner, around)];
  const id = (wrapper === "function" && textOf(value.id)) || around.id;
  return toolsIn(inner, { id, instructions: textOf(value.instructions) ?? around.instructions });
}

function isTool(value: JsonObject): boolean {
  return "name" in value && (value.type === "function" || INPUT_KEYS.some((key) => key in value));
}

function toolOf(tool: JsonObject, { id, instructions }: Wrapping): Definition {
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
    const writes = typeof readOnly === "boolean" ? !readOnly : destructive;
    const key = Object.keys(objectOf(input?.properties)).find((name) => KEY_ARGUMENT.test(name));
    const isMcp = "inputSchema" in tool;
    const { mcp, notes = [] } = isMcp ? detailsOf(tool, instructions) : {};
    return {
      fields: {
        description: textOf(tool.description) ?? textOf(tool.title),
        writes,
        // A tool is called by its arguments alone, so no header could keep it from writing twice.
        idempotency_key: writes === false ? undefined : (key ?? false),
        input_schema: input ? { type: "object", ...input } : { type: "object", properties: {} },
        output_schema: schemaUnder(tool, OUTPUT_KEYS),
        mcp,
      },
      upstream: isMcp ? { protocol: "mcp" } : undefined,
      notes,
    };
  });
}

function detailsOf(tool: JsonObject, instructions?: string): { mcp?: object; notes?: string[] } {
  const given = Object.entries(MCP_TOOL_DETAILS).filter(([key]) => (tool[key] ?? null) !== null);
  const bad = given.filter(([key, schema]) => !schema.safeParse(tool[key]).success).map(([key]) => key);
  const kept = given.flatMap(([key]) => (bad.includes(key) ? [] : [[key, tool[key]]]));
  if (instructions) kept.push(["instructions", instructions]);
  return {
    mcp: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    notes: bad.map((key) => `"${key}" is left out, since it is not as MCP defines it`),
  };
}

function schemaUnder(tool: JsonObject, keys: string[]): JsonObject | undefined {
  const key = keys.find((name) => (tool[name] ?? null) !== null);
  if (key === undefined) return undefined;
  const schema = tool[key];
  if (!isObject(schema)) throw new Unservable(`"${key}" is not a JSON Schema`);
  return standardSchema(schema);
}
