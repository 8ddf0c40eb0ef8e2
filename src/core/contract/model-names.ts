// OpenAI and Anthropic refuse a tool called `drive.files.list`, and an argument called `$top` or `filter[name]`.
import { memoized } from "../collections.js";
import { sha256 } from "../draws.js";
import { isObject, type JsonObject, pointerTo } from "../json.js";
import type { CallRequest } from "../wire.js";
import { advertised } from "./advertised.js";
import type { Contract } from "./schema.js";

type Asked = Pick<CallRequest, "tool" | "arguments" | "long_integers">;

const MAX_CHARS = 64;

/** The legal name for each that is not. It never takes another's. */
function aliases(names: string[], illegal: RegExp): Map<string, string> {
  const taken = new Set(names);
  const needy = names.filter((name) => name === "" || name.length > MAX_CHARS || name.search(illegal) >= 0);
  return new Map(
    needy.sort().map((name) => {
      const plain = name.replace(illegal, "_").replace(/^_+|_+$/g, "");
      const fits = plain !== "" && plain.length <= MAX_CHARS && !taken.has(plain);
      const alias = fits ? plain : `${plain.slice(0, MAX_CHARS - 7)}_${sha256(name).slice(0, 6)}`;
      taken.add(alias);
      return [name, alias];
    }),
  );
}

const toolAliases = memoized((contracts: Contract[]) => {
  const byName = new Map(contracts.map((contract) => [contract.tool_name, contract]));
  const toModel = aliases([...byName.keys()], /[^\w-]+/g);
  for (const [name, alias] of toModel) byName.set(alias, byName.get(name) as Contract);
  return { toModel, byName };
});

const argumentAliases = memoized(({ input_schema }: Contract) =>
  aliases(Object.keys(advertised(input_schema).properties as JsonObject), /[^\w.-]+/g),
);

function renamed(object: JsonObject, names: Map<string, string>): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [names.get(name) ?? name, value]));
}

/** The tool as a model's API takes it. */
export function forModels(contract: Contract, among: Contract[]): { name: string; schema: JsonObject } {
  const toModel = argumentAliases(contract);
  const schema = advertised(contract.input_schema);
  schema.properties = renamed(schema.properties as JsonObject, toModel);
  if (Array.isArray(schema.required)) schema.required = schema.required.map((name) => toModel.get(`${name}`) ?? name);
  return { name: toolAliases(among).toModel.get(contract.tool_name) ?? contract.tool_name, schema };
}

/** The call in the contract's own names. Where it has an argument under both, the alias stays for the schema to judge. */
export function inOwnNames<Call extends Asked>(call: Call, among: Contract[]): Call {
  const { byName } = toolAliases(among);
  const { arguments: input, long_integers } = call;
  const contract = byName.get(call.tool);
  if (!contract) return call;
  const toModel = argumentAliases(contract);
  if (toModel.size === 0 && call.tool === contract.tool_name) return call;
  if (!isObject(input)) return { ...call, tool: contract.tool_name };
  const toOwn = new Map([...toModel].flatMap(([own, alias]) => (Object.hasOwn(input, own) ? [] : [[alias, own]])));
  const moved = Object.entries(long_integers ?? {}).map(([pointer, digits]) => [
    pointer.replace(/^\/([^/]*)/, (first, name) => (toOwn.has(name) ? pointerTo("", `${toOwn.get(name)}`) : first)),
    digits,
  ]);
  const long = long_integers && { long_integers: Object.fromEntries(moved) };
  return { ...call, tool: contract.tool_name, arguments: renamed(input, toOwn), ...long };
}
