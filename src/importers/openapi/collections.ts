// `--stateful`: finds the routes that form a collection. It reads the whole document, so `--only` changes no answer.
import { groupBy } from "../../core/collections.js";
import type { Collection } from "../../core/contract/collection.js";
import { snakeCase } from "../../core/contract/plausible.js";
import { orUndefined } from "../../core/errors.js";
import { fieldOf, type JsonObject } from "../../core/json.js";
import { listOf, objectOf, textOf } from "../definition.js";
import { bodyOf } from "./body.js";
import { Outline } from "./outline.js";
import { pagingOf } from "./paging.js";
import { localPart } from "./references.js";
import { successKey } from "./replies.js";
import { jsonTypeAmong } from "./schemas.js";

export interface Operation {
  method: string;
  path: string;
  /** As it is written. */
  own: JsonObject;
  /** With all that it inherits. This throws where a reference leads nowhere. */
  whole(): JsonObject;
}

interface Member {
  operation: Operation;
  /** The path of the list, with its arguments unnamed. */
  base: string;
  /** The path's last argument, where the route is one row's. */
  argument?: string;
  reply: Outline;
  body: Outline;
  query: string[];
}

const ROWS = /^(data|items|results?|records|values?|entries|content|rows|list|objects|elements)$/i;

export function collectionsIn(operations: Operation[], document: JsonObject): Map<Operation, Collection> {
  const members = operations.flatMap((operation) => orUndefined(() => memberOf(operation, document)) ?? []);
  // GitHub makes a comment at /issues/{number}/comments, and reads it at /issues/comments/{id}.
  const groups = [...groupBy(members, ({ base }) => base.replace(/\/\{\}(?=\/)/g, ""))]
    .map(([base, group]) => ({ words: base.split("/").filter(Boolean), roles: rolesIn(group) }))
    .filter(({ roles }) => roles.length > 0);
  const names = distinctNames(groups.map(({ words }) => words));
  return new Map(
    groups.flatMap(({ roles }, at) =>
      roles.map(([{ operation }, role]) => [operation, { name: names[at] as string, ...role }]),
    ),
  );
}

function memberOf(operation: Operation, document: JsonObject): Member {
  const whole = operation.whole();
  const path = operation.path.replace(/[?#].*|(\.json)?\/?$/s, "");
  const [, base = path, argument] = /^(.*[^}])\/\{([^{}]+)\}$/.exec(path) ?? [];
  const responses = objectOf(whole.responses);
  const content = objectOf(localPart(responses[successKey(responses)], document).content);
  const reply = fieldOf(content[jsonTypeAmong(Object.keys(content)) ?? ""], "schema");
  const inQuery = listOf(whole.parameters).filter((parameter) => fieldOf(parameter, "in") === "query");
  return {
    operation,
    base: base.replace(/\{[^{}]+\}/g, "{}"),
    argument,
    reply: Outline.of(reply, document),
    body: Outline.of(bodyOf(whole, document)?.schema, document),
    query: inQuery.flatMap((parameter) => textOf(fieldOf(parameter, "name")) ?? []),
  };
}

/** None unless rows can be both made and read. */
function rolesIn(group: Member[]): [Member, Omit<Collection, "name">][] {
  const find = (method: string, ofRow: boolean): Member | undefined =>
    group.find(({ operation, argument }) => operation.method === method && (argument !== undefined) === ofRow);
  const [post, put, get, all] = [find("POST", false), find("PUT", true), find("GET", true), find("GET", false)];
  const create = post && !post.reply.is("array") && !post.body.is("array") ? post : undefined;
  const word = snakeCase(group[0]?.base.split("/").at(-1) ?? "");
  const rowsAt = all && listPlace(all.reply, word, (get ?? create)?.reply);
  const readable = get && !get.reply.is("array") && !get.reply.is("string");
  if (word === "{}" || !(create || (put && !put.body.is("array"))) || !(readable || (!get && rowsAt))) return [];

  const [got, made, set] = [get, create, put].map((one) => one?.reply.at(rowPlace(one.reply, word)));
  const listed = rowsAt && all.reply.at(rowsAt.at).items;
  if (create && !makes([made, create.body.at(rowPlace(create.body, word))], got ?? listed)) return [];

  const rows = [got, made, set, listed].flatMap((row) => row ?? []);
  const key = keyOf(rows, group.find(({ argument }) => argument)?.argument ?? "id");
  return group.flatMap((member): [Member, Omit<Collection, "name">][] => {
    const { operation, argument, reply, body, query } = member;
    if (operation.method === "GET" && !argument) {
      const place = listPlace(reply, word, (get ?? create)?.reply);
      return place ? [[member, { action: "list", key, ...place, paging: pagingOf(query, reply) }]] : [];
    }
    const changes = ["PUT", "PATCH", "POST"].includes(operation.method) && (argument || body.fields.includes(key));
    const byMethod = argument && ({ GET: "get", DELETE: "delete" } as const)[operation.method];
    const action =
      create && operation.method === "POST" && !argument
        ? "create"
        : member === put && !create
          ? "upsert"
          : byMethod || (changes && "update");
    return action ? [[member, { action, key, at: rowPlace(reply, word) }]] : [];
  });
}

/** Whether a POST's reply or body is about the thing that is read. One that assigns a user to an issue gives the issue. */
function makes(sides: (Outline | undefined)[], read?: Outline): boolean {
  const known = sides.flatMap((side) => (side?.fields.length ? [side.fields] : []));
  const fields = read?.fields ?? [];
  const isMostlyRead = (side: string[]): boolean =>
    side.filter((name) => fields.includes(name)).length * 2 >= Math.min(side.length, Math.max(1, fields.length));
  return known.length === 0 || known.some(isMostlyRead) || (fields.length === 0 && read?.is("object") === true);
}

/** Nothing where the reply is no list, as when it is the same thing that a POST gives. */
function listPlace(reply: Outline, word: string, row?: Outline): { at?: string } | undefined {
  if (reply.is("array")) return reply.items.is("string") ? undefined : {};
  const lists = reply.paths(2).filter((path) => reply.at(path).is("array") && !row?.at(path).is("array"));
  const named = lists.find((path) => {
    const name = path.replace(/.*\./, "");
    return ROWS.test(name) || snakeCase(name) === word;
  });
  const at = named ?? (lists.length === 1 ? lists[0] : undefined);
  return at ? { at } : undefined;
}

/** The field around a row, as in `{data: ROW}` or `{ticket: ROW}`. */
function rowPlace(reply: Outline, word: string): string | undefined {
  if (reply.plainFields.includes("id")) return undefined;
  const wraps = (name: string): boolean =>
    reply.fields.length === 1 || ROWS.test(name) || word.startsWith(snakeCase(name).replace(/y$/, ""));
  return reply.fields.find((name) => wraps(name) && reply.at(name).fields.length > 0);
}

/** `issue_number` is a row's `number`, `petId` its `id`, `customer` an `id` that is text, and `username` its `login`. */
function keyOf(rows: Outline[], argument: string): string {
  const wanted = snakeCase(argument);
  const isNumbered = rows.some((row) => row.at("id").is("integer"));
  const byName = isNumbered && !/(^|_)id$/.test(wanted) ? ["login", "slug", "name"] : [];
  const fields = rows.flatMap((row) => row.plainFields);
  const names = [wanted, wanted.replace(/.*_/, ""), ...byName, "id", "_id", "gid", "sid", "uuid"];
  return names.flatMap((name) => fields.find((field) => snakeCase(field) === name) ?? [])[0] ?? argument;
}

/** The last word of each path, with as many of those before it as it takes to tell them apart. */
function distinctNames(paths: string[][]): string[] {
  const nameOf = (words: string[], count: number): string =>
    snakeCase(words.slice(-count).join("_"))
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^(?!\p{L})/u, "rows_");
  const names = paths.map((words) => {
    const tries = words.map((_, at) => nameOf(words, at + 1));
    const isOwn = (name: string, at: number): boolean =>
      paths.every((other) => other === words || nameOf(other, at + 1) !== name);
    return tries.find(isOwn) ?? tries.at(-1) ?? "rows";
  });
  return names.map((name, at) => (names.indexOf(name) === at ? name : `${name}_${at}`));
}
