import { memoized } from "../collections.js";
import { collectionOf, type Effect } from "../contract/effect.js";
import type { CallScope, Expression } from "../contract/expression.js";
import { compileTemplate, hasTemplatedKey } from "../contract/template.js";
import { SandboxError } from "../errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject, sameJson } from "../json.js";
import { REVISION } from "../revision.js";
import { keysWhere, positionsWhere, rarestField } from "../row-index.js";
import type { Change } from "../trace.js";
import { changeAt } from "./diff.js";
import type { State } from "./state.js";

const [templateOf, firstTemplateOf] = [REVISION, 1].map((revision) =>
  memoized((effect: Effect) => compileTemplate(effect as Json, undefined, revision)),
) as [(effect: Effect) => Expression, (effect: Effect) => Expression];

/** A null under such a name is an id that was left out, and not a search for rows that have none. */
const ID = /(^|_)id$|Id$/;
const ADD_BY_KEY = ' To add a row by its id, write set: {"${id}": ROW}.';

interface Setting {
  scope: CallScope;
  revision: number;
  /** The rule whose effects these are. */
  by?: string;
}

/** A mapping matches rows that have those fields; anything else matches rows equal to it. */
function matches(row: Json, where: Json | undefined): boolean {
  if (!isObject(where)) return where === undefined || sameJson(row, where);
  return isObject(row) && Object.entries(where).every(([name, value]) => sameJson(fieldOf(row, name) ?? null, value));
}

/** In a mapping of rows, the key stands for the id: for a `where` that is one value, or a field that the row lacks. */
function keysMatching(rows: JsonObject, where: Json): string[] {
  if (!isObject(where)) return Object.hasOwn(rows, asText(where)) ? [asText(where)] : [];
  const isHit = (key: string): boolean => {
    const row = fieldOf(rows, key);
    const fits = ([name, value]: [string, Json]): boolean =>
      fieldOf(row, name) === undefined && (value !== null || ID.test(name))
        ? key === asText(value)
        : matches(row as Json, { [name]: value });
    return isObject(row) && Object.entries(where).every(fits);
  };
  const [field, text = ""] = rarestField(rows, where) ?? [];
  const hits = field === undefined ? undefined : [...new Set([...keysWhere(rows, field, text), text])].filter(isHit);
  // Only the mapping itself knows the order of several.
  return hits && hits.length <= 1 ? hits : Object.keys(rows).filter(isHit);
}

/** What the effect would change, in the order in which to apply it. */
function changesOf(effect: Effect, { scope, revision }: Setting): Change[] {
  const { value = null, where, set = null } = (revision > 1 ? templateOf : firstTemplateOf)(effect)(scope) as Effect;
  const collection = collectionOf(effect);
  const rows = scope.state[collection] ?? [];
  const updated = (before: Json): Json => (isObject(before) && isObject(set) ? { ...before, ...set } : set);

  // A collection starts as an empty list, and its first row by key makes it a mapping.
  const addsRows = revision > 1 && where === undefined && hasTemplatedKey(effect.set);
  if (addsRows && Array.isArray(rows) && rows.length === 0 && Object.values(set as JsonObject).every(isObject))
    return [changeAt([collection], rows, set)];
  if (revision > 1 && isObject(rows) && !effect.insert) {
    const namesOwnField = isObject(where) && Object.keys(where).some((name) => Object.hasOwn(rows, name));
    const isOneRecord = (): boolean => matches(rows, where) && (namesOwnField || !Object.values(rows).every(isObject));
    const at = (key: string, after?: Json): Change => changeAt([collection, key], fieldOf(rows, key), after);
    if (where !== undefined && !(effect.update && isOneRecord()))
      return keysMatching(rows, where).map((key) => at(key, effect.update ? updated(rows[key] as Json) : undefined));
    if (hasTemplatedKey(effect.set)) return Object.entries(set as JsonObject).map(([key, after]) => at(key, after));
  }
  if (!Array.isArray(rows)) {
    if (!effect.update)
      throw new SandboxError(
        "bad_effect",
        `state.${collection} is not a list, so it can only be updated.${revision > 1 ? ADD_BY_KEY : ""}`,
      );
    if (!matches(rows, where)) return [];
    // The state's own mapping may be a proxy, which no record must hold.
    const before = isObject(rows) ? { ...rows } : rows;
    return [{ op: "update", collection, before, after: updated(before) }];
  }
  if (effect.insert) return [{ op: "insert", collection, index: rows.length, after: value }];
  const rarest = rarestField(rows, where);
  const hits = ((rarest && positionsWhere(rows, ...rarest)) ?? [...rows.keys()])
    .filter((index) => matches(rows[index] as Json, where))
    .map((index) => ({ collection, index, before: rows[index] as Json }));
  if (effect.update) return hits.map((hit) => ({ op: "update", ...hit, after: updated(hit.before) }));
  // From the end, so that each index still holds when its turn comes.
  return hits.reverse().map((hit) => ({ op: "delete", ...hit }));
}

/** Applies effects to the state that the scope shows. Each change goes into `made` at once, in case a later one throws. */
export function perform(effects: Effect[], setting: Setting, state: State, made: Change[]): void {
  const { by } = setting;
  for (const effect of effects) {
    for (const change of changesOf(effect, setting)) {
      state.apply(change);
      made.push(by ? { ...change, by } : change);
    }
  }
}
