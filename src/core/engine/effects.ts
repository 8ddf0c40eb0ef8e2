import { memoized } from "../collections.js";
import { collectionOf, type Effect } from "../contract/effect.js";
import type { CallScope } from "../contract/expression.js";
import { compileTemplate } from "../contract/template.js";
import { SandboxError } from "../errors.js";
import { fieldOf, isObject, type Json, sameJson } from "../json.js";
import type { Change } from "../trace.js";
import type { State } from "./state.js";

const templateOf = memoized((effect: Effect) => compileTemplate(effect as Json));

/** A mapping matches rows that have those fields; anything else matches rows equal to it. */
function matches(row: Json, where: Json | undefined): boolean {
  if (!isObject(where)) return where === undefined || sameJson(row, where);
  return isObject(row) && Object.entries(where).every(([name, value]) => sameJson(fieldOf(row, name) ?? null, value));
}

/** What the effect would change, in the order in which to apply it. */
function changesOf(effect: Effect, scope: CallScope): Change[] {
  const { value = null, where, set = null } = templateOf(effect)(scope) as Effect;
  const collection = collectionOf(effect);
  const rows = scope.state[collection] ?? [];
  const updated = (before: Json): Json => (isObject(before) && isObject(set) ? { ...before, ...set } : set);

  if (!Array.isArray(rows)) {
    if (!effect.update)
      throw new SandboxError("bad_effect", `state.${collection} is not a list, so it can only be updated.`);
    return matches(rows, where) ? [{ op: "update", collection, before: rows, after: updated(rows) }] : [];
  }
  if (effect.insert) return [{ op: "insert", collection, index: rows.length, after: value }];
  const hits = rows.flatMap((before, index) => (matches(before, where) ? [{ collection, index, before }] : []));
  if (effect.update) return hits.map((hit) => ({ op: "update", ...hit, after: updated(hit.before) }));
  // From the end, so that each index still holds when its turn comes.
  return hits.reverse().map((hit) => ({ op: "delete", ...hit }));
}

/** Applies effects to the state that the scope shows. Each change goes into `made` at once, in case a later one throws. */
export function perform(effects: Effect[], scope: CallScope, state: State, made: Change[], by?: string): void {
  for (const effect of effects) {
    for (const change of changesOf(effect, scope)) {
      state.apply(change);
      made.push(by ? { ...change, by } : change);
    }
  }
}
