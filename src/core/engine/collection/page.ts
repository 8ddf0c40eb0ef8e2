import { type Collection, PAGE_ARGUMENTS } from "../../contract/collection.js";
import { MOCK_ORIGIN, placeOf, type Route } from "../../contract/route.js";
import type { Contract } from "../../contract/schema.js";
import { declaredFields, partsOf, partsOfField } from "../../contract/schema-parts.js";
import type { Tool } from "../../contract/tool.js";
import { asText, fieldOf, type Json, type JsonObject } from "../../json.js";
import { errorBody } from "../../replies.js";
import type { Result } from "../../trace.js";
import { encoded } from "../../words.js";
import { type RowView, withValueAt } from "./row-view.js";

const DEFAULT_SIZE = 30;
const NO_FILTER = /^(all|any|\*)$/i;

/** The page that the arguments ask for, oldest row first, with the signs of a further page in its body and its `Link`. */
export function pageOf(all: JsonObject[], tool: Tool, input: JsonObject, usual: Result, view: RowView): Result {
  const { contract } = tool;
  const { key = "id", paging } = contract.collection as Collection;
  const rows = all.filter(filterOf(contract, input, view));
  if (!paging) return { ...usual, output: view.reply(rows) };

  const asked = (name?: string): Json | undefined => fieldOf(input, name ?? "") ?? defaultOf(contract, name);
  const whole = (value: Json | undefined, least: number): number => Math.max(least, Math.floor(Number(value)) || 0);
  const size = whole(asked(paging.size), 0) || DEFAULT_SIZE;
  const firstPage = defaultOf(contract, paging.page) === 0 ? 0 : 1;
  const page = whole(asked(paging.page), firstPage);
  const [after, cursor] = [paging.after, paging.cursor].map((name) => asText(fieldOf(input, name ?? "")));
  const mark = after || cursor;
  // Among all the rows, since the client may have changed that one so that it no longer passes the filter.
  const marked = mark ? all.findIndex((row) => asText(row[key]) === mark) : 0;
  if (marked < 0) return { status: 400, output: errorBody(400, `No page starts at ${mark}`) };
  const passed = new Set(all.slice(0, marked + (after ? 1 : 0)));
  const from = mark
    ? rows.filter((row) => passed.has(row)).length
    : whole(asked(paging.offset), 0) + (page - firstPage) * size;

  const shown = rows.slice(from, from + size);
  const following = rows[from + size];
  const positions: [string | undefined, Json | undefined][] = [
    [paging.cursor, asText(following?.[key])],
    [paging.after, shown.at(-1)?.[key]],
    [paging.page, page + 1],
    [paging.offset, from + size],
  ];
  const [argument, next = null] = (following && positions.find(([name]) => name)) ?? [];
  const url = argument && urlOf(contract, { ...input, [argument]: next });
  const signs: [string | undefined, Json | undefined][] = [
    [paging.total, rows.length],
    [paging.last, shown.at(-1)?.[key]],
    [paging.more, following !== undefined],
    [paging.next, next ?? undefined],
    [paging.next_url, url],
  ];
  const output = signs.reduce((soFar, [field, value]) => {
    if (!field || value === undefined) return soFar;
    const tries = [value, asText(value), Number(value)].map((form) => withValueAt(soFar, field.split("."), form));
    return tries.find((one) => tool.checkOutput(one).length === 0) ?? (tries[0] as Json);
  }, view.reply(shown));
  if (!url) return { ...usual, output };
  return { ...usual, output, declared: { headers: { ...usual.declared?.headers, link: `<${url}>; rel="next"` } } };
}

function defaultOf({ input_schema: schema }: Contract, name = ""): Json | undefined {
  return partsOfField(partsOf(schema, schema), name, schema).find((part) => "default" in part)?.default;
}

/** An argument in the query keeps the rows whose plain field of that name has its value, or one of its values. */
function filterOf(contract: Contract, input: JsonObject, view: RowView): (row: JsonObject) => boolean {
  const { input_schema: schema, collection } = contract;
  const { madeUp } = view;
  const ofPaging = PAGE_ARGUMENTS.map((role) => collection?.paging?.[role]);
  const parts = partsOf(schema, schema);
  const filters = declaredFields(parts).flatMap((name) => {
    // A default of free text is a placeholder, such as "none".
    const isChoice = partsOfField(parts, name, schema).some((part) => part.enum);
    const values = [fieldOf(input, name) ?? (isChoice ? defaultOf(contract, name) : undefined) ?? []].flat();
    const isPlain = [fieldOf(madeUp, view.nameOf(name)) ?? null, ...values].every((value) => typeof value !== "object");
    const wanted = values.map(asText);
    const applies = isPlain && wanted.length > 0 && !wanted.some((text) => NO_FILTER.test(text));
    return applies && placeOf(contract.http as Route, name) === "query" && !ofPaging.includes(name)
      ? { name: view.nameOf(name), wanted }
      : [];
  });
  return (row) =>
    filters.every(({ name, wanted }) => wanted.includes(asText(Object.hasOwn(row, name) ? row[name] : madeUp[name])));
}

function urlOf(contract: Contract, input: JsonObject): string {
  const route = contract.http as Route;
  const query = Object.entries(input)
    .filter(([name]) => placeOf(route, name) === "query")
    .flatMap(([name, value]) => [value].flat().map((item) => `${encoded(name)}=${encoded(item)}`));
  const path = route.path.replace(/\{([^{}]+)\}/g, (_, name) => encoded(fieldOf(input, name)));
  return `${MOCK_ORIGIN}${encodeURI(path).replaceAll("%25", "%")}?${query.join("&")}`;
}
