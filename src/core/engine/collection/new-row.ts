import type { CallScope } from "../../contract/expression.js";
import { snakeCase } from "../../contract/plausible.js";
import { placeOf, type Route } from "../../contract/route.js";
import { declaredFields, partsOf, partsOfField } from "../../contract/schema-parts.js";
import type { Tool } from "../../contract/tool.js";
import { sha256 } from "../../draws.js";
import { asText, fieldOf, type Json, type JsonObject, mapFields } from "../../json.js";
import { encoded } from "../../words.js";
import type { RowView } from "./row-view.js";

interface Order {
  tool: Tool;
  scope: CallScope;
  view: RowView;
  sent: JsonObject;
  key: string;
  /** The key that the client chose. */
  wanted?: Json;
  /** One that no row has had. */
  number: number;
}

/** What was sent, with an id and times of its own. The rest is made up once, so that every route shows the same. */
export function newRow({ tool, scope, view, sent, key, wanted, number }: Order): JsonObject {
  const { madeUp } = view;
  const idFor = (name: string): Json => {
    const forms = idsLike(fieldOf(madeUp, name), scope.id, number);
    return forms.find((id) => view.shown({ [name]: id })[name] === id) ?? (forms[0] as Json);
  };
  const ids: JsonObject = {
    ...("id" in madeUp && { id: idFor("id") }),
    [key]: asText(wanted) === "" ? idFor(key) : (wanted as Json),
  };
  const [was, is] = [madeUp, ids].map((row) => `/${encoded(row[key])}`);
  const readdressed = mapFields(madeUp, (value) =>
    typeof value === "string" && was && value.endsWith(was) ? value.slice(0, -was.length) + is : value,
  );
  const timed = withTimes(readdressed, "created|updated", scope.now);
  const own = { ...timed, ...unsent(tool, view), ...ids };
  return { ...own, ...view.shown(own), ...sent, [key]: ids[key] as Json };
}

/** The best first. A prefix such as `cus_` is kept, since clients check for it. */
function idsLike(sample: Json | undefined, id: string, number: number): Json[] {
  const uuid = sha256(id).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
  if (typeof sample !== "string") return [number, id, uuid];
  if (/^\d+$/.test(sample)) return [String(number), sample];
  return [...(sample.length === uuid.length ? [uuid] : []), (/^[a-z]+[_-]/i.exec(sample) ?? "") + id, uuid, sample];
}

/** What the client could have sent is empty unless it did, so that an example's own text does not show through. */
function unsent({ contract }: Tool, view: RowView): JsonObject {
  const { input_schema: schema, collection } = contract;
  const route = contract.http as Route;
  const inside = (parts: JsonObject[], name = ""): JsonObject[] =>
    declaredFields(parts).includes(name) ? partsOfField(parts, name, schema) : parts;
  const parts = inside(inside(partsOf(schema, schema), route.body), collection?.at);
  const empty = declaredFields(parts).flatMap((name) => {
    const field = partsOfField(parts, name, schema);
    if (
      !Object.hasOwn(view.madeUp, view.nameOf(name)) ||
      placeOf(route, name) === "path" ||
      field.some(({ readOnly }) => readOnly)
    )
      return [];
    return [[view.nameOf(name), field.find((part) => "default" in part)?.default ?? null]];
  });
  return Object.fromEntries(empty);
}

/** Sets such fields as `created_at` or `updatedTime`, as text or as Unix seconds, whichever they hold. */
export function withTimes(row: JsonObject, events: string, now: string): JsonObject {
  const isTime = new RegExp(`^(${events})(_(at|on|time|date))?$`);
  return mapFields(row, (value, name) => {
    if (!isTime.test(snakeCase(name))) return value;
    return typeof value === "number" ? Date.parse(now) / 1000 : typeof value === "string" ? now : value;
  });
}
