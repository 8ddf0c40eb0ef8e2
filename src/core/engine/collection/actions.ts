// Create, list, get, update and delete, on the rows of a collection. The tool's usual result gives each reply its shape.

import { cached, memoized } from "../../collections.js";
import type { Collection } from "../../contract/collection.js";
import type { CallScope } from "../../contract/expression.js";
import { pathArguments, placeOf, type Route } from "../../contract/route.js";
import { keyArgumentOf } from "../../contract/schema.js";
import type { Tool } from "../../contract/tool.js";
import { SandboxError } from "../../errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject, sameJson } from "../../json.js";
import { errorBody } from "../../replies.js";
import { positionsWhere } from "../../row-index.js";
import type { Result } from "../../trace.js";
import { encoded } from "../../words.js";
import type { Answer } from "../answerer.js";
import { changeAt } from "../diff.js";
import type { World } from "../world.js";
import { newRow, withTimes } from "./new-row.js";
import { pageOf } from "./page.js";
import { PARENT, RowView } from "./row-view.js";

const refusal = (status: number, message?: string): Answer => ({
  result: { status, output: errorBody(status, message) },
});

/** Among the rows that each tool's collection starts with. */
const highestKeys = memoized((_: World) => new Map<Tool, number>());

export function answerFromRows(tool: Tool, scope: CallScope, usual: Result, world: World): Answer {
  const { name, action, key = "id" } = tool.contract.collection as Collection;
  const input = scope.input as JsonObject;
  const all = rowsIn(scope.state, name, key);
  const { parent, named } = addressOf(tool, input);
  const within = (row: JsonObject): boolean =>
    row[PARENT] === undefined || parent === "" || `${asText(row[PARENT])}/`.startsWith(`${parent}/`);
  const view = new RowView(tool, usual.output);
  if (action === "list") return { result: pageOf(all.filter(within), tool, input, usual, view) };

  const sent = Object.fromEntries(
    Object.entries(sentFields(tool, input)).map(([field, value]) => [view.nameOf(field), value]),
  );
  const wanted = named ?? fieldOf(sent, key);
  const indexOf = (value?: Json): number =>
    (positionsWhere(all, key, asText(value)) ?? [...all.keys()]).find(
      (at) => within(all[at] as JsonObject) && asText(fieldOf(all[at], key)) === asText(value),
    ) ?? -1;
  const index = asText(wanted) === "" ? -1 : indexOf(wanted);
  const before = all[index];
  const change = (after?: JsonObject): Answer => ({
    result: { ...usual, output: view.reply(after ?? before ?? {}) },
    changes: sameJson(before, after) ? [] : [changeAt([name, before ? index : all.length], before, after)],
  });

  if (before && action === "create") return refusal(409, `${key} ${asText(wanted)} exists already`);
  if (before && action === "get") return { result: change(before).result };
  if (before && action === "delete") return change();
  if (before) return change({ ...withTimes(before, "updated", scope.now), ...sent });
  if (action !== "create" && action !== "upsert") return refusal(404);

  // Numbers follow the trace's clock, so that a deleted row's is never given again.
  const seconds = (Date.parse(scope.now) - world.clockMs) / 1000;
  const highest = cached(highestKeys(world), tool, () =>
    rowsIn(world.startingState, name, key).reduce((most, row) => Math.max(most, Number(row[key]) || 0), 0),
  );
  let number = highest + seconds + 1;
  while (indexOf(number) >= 0) number++;
  const row = newRow({ tool, scope, view, sent, key, wanted, number });
  const { result, changes } = change({ ...row, ...(parent && { [PARENT]: parent }) });
  return { result: action === "create" ? locating(result, row[key]) : result, changes };
}

function rowsIn(state: JsonObject, name: string, key: string): JsonObject[] {
  const rows = state[name] ?? [];
  const strays = Array.isArray(rows) && (positionsWhere(rows, key, undefined) ?? rows.filter((row) => !isObject(row)));
  if (strays && strays.length === 0) return rows as JsonObject[];
  throw new SandboxError("bad_effect", `state.${name} holds a collection, so it must be a list of mappings.`);
}

/** The last argument of the path names the row, where the route is a row's. Those before it name its parent. */
function addressOf({ contract }: Tool, input: JsonObject): { parent: string; named?: Json } {
  const { path } = contract.http as Route;
  const values = pathArguments(path).map((name) => fieldOf(input, name));
  const ofRow = /\}(\.json)?\/?$/.test(path) && !["create", "list"].includes(contract.collection?.action ?? "");
  const named = ofRow ? values.pop() : undefined;
  return { parent: values.map(asText).join("/"), named };
}

/** What the client says of the row: its body, unwrapped as the reply is, or with no body its query. */
function sentFields({ contract }: Tool, input: JsonObject): JsonObject {
  const route = contract.http as Route;
  const given = Object.entries(input).filter(([name]) => name !== keyArgumentOf(contract));
  const [inBody = [], inQuery = []] = ["body", "query"].map((place) =>
    given.filter(([name]) => placeOf(route, name) === place),
  );
  const body = route.body ? fieldOf(input, route.body) : Object.fromEntries(inBody.length > 0 ? inBody : inQuery);
  const [fields = {}] = [fieldOf(body, contract.collection?.at ?? ""), body].filter(isObject);
  return fields;
}

function locating(result: Result, key: Json | undefined): Result {
  const { headers } = result.declared ?? {};
  if (!headers?.location || result.status === 202) return result;
  const location = headers.location.replace(/[^/]+?(?=(\.json)?\/?$)/, encoded(key));
  return { ...result, declared: { ...result.declared, headers: { ...headers, location } } };
}
