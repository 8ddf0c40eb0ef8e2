import { memoized } from "../collections.js";
import { isObject, type Json, type JsonObject, putField, sameJson, valueAt } from "../json.js";
import { followChange, followCopy } from "../row-index.js";
import type { Change, PathStep } from "../trace.js";
import { deferredCopy } from "./deferred-copy.js";

type Container = JsonObject | Json[];

/** What V8 takes for an item of a list that has room to grow, and for a field of a large object. */
const [ITEM_BYTES, FIELD_BYTES] = [12, 64];

const SPARE_ITEMS: Json[] = Array(32).fill(null);
/** Fewer are as quick to copy. */
const MANY_FIELDS = 500;
const hasManyFields = memoized((mapping: JsonObject) => Object.keys(mapping).length >= MANY_FIELDS);

interface StateOptions {
  /** Every change goes in here, for those who keep a copy of the state elsewhere. */
  history?: Change[];
  /** The start never changes, and `data` may hold proxies, so that a write to a large mapping need not copy it. */
  defersCopies?: boolean;
}

/** A state as its start and the changes since, which is how another process keeps its copy up to date. */
export interface StateSoFar {
  start: JsonObject;
  changes: Change[];
}

export function pathOf({ collection, index, path = [] }: Change): PathStep[] {
  return index === undefined ? [collection, ...path] : [collection, index];
}

/** The changes that take these back. */
export function undoing(changes: Change[]): Change[] {
  const opposite = { insert: "delete", delete: "insert", update: "update" } as const;
  return changes.map((one) => ({ ...one, op: opposite[one.op], before: one.after, after: one.before })).reverse();
}

/** One trace's data. What holds a change is copied first, and only once, so traces share what they start with. */
export class State {
  readonly data: JsonObject;
  readonly history?: Change[];
  private readonly fixedStart?: JsonObject;
  /** Each with its bytes when it was made. */
  private copies?: Map<Json | undefined, number>;
  private bytes = 0;

  constructor(start: JsonObject, { history, defersCopies }: StateOptions = {}) {
    this.data = { ...start };
    this.history = history;
    this.fixedStart = defersCopies ? start : undefined;
  }

  /** About how much memory its copies of shared lists and mappings take. What the changes put in is not counted. */
  get copiedBytes(): number {
    return this.bytes;
  }

  apply(change: Change): void {
    const { op, before, after = null } = change;
    // The record holds `before` from now on, so nothing in it may be edited in place.
    this.release(before);
    const path = pathOf(change);
    const last = path.pop() as PathStep;
    const holder = path.reduce<Container>(
      (outer, step, at) => this.editable(outer, step, path[at + 1] ?? last),
      this.data,
    );
    if (op !== "insert") this.release((holder as JsonObject)[last]);
    if (Array.isArray(holder))
      holder.splice(Number(last), op === "insert" ? 0 : 1, ...(op === "delete" ? [] : [after]));
    else if (op === "delete") delete holder[last];
    else putField(holder, last, after);
    const [collection, row = last] = path;
    if (collection !== undefined)
      followChange(this.data[collection] as Container, path.length > 1 ? "update" : op, row);
    this.history?.push(change);
  }

  /** Applies a change that was made to another state, if it makes sense for this one. */
  accept(change: Change): boolean {
    const path = pathOf(change);
    const holder = valueAt(this.data, path.slice(0, -1));
    const isAddition = Array.isArray(holder) && change.op === "insert";
    const fits =
      isAddition ||
      (typeof holder === "object" && holder !== null && sameJson(valueAt(this.data, path), change.before));
    if (fits) this.apply(change);
    return fits;
  }

  undo(changes: Change[]): void {
    for (const change of undoing(changes)) this.apply(change);
  }

  /** The data as it was before these changes, which are the latest. */
  before(changes: Change[]): JsonObject {
    const earlier = new State(this.data);
    earlier.undo(changes);
    return earlier.data;
  }

  private editable(outer: Container, step: PathStep, next: PathStep): Container {
    const inner = valueAt(outer, [step]);
    this.copies ??= new Map();
    if (this.copies.has(inner)) return inner as Container;
    if (typeof next === "number") return this.replace(outer, step, ...copyOfList(inner));
    const isFixed = outer === this.data && isObject(inner) && inner === this.fixedStart?.[step];
    if (!isFixed || !hasManyFields(inner)) return this.replace(outer, step, ...copyOfMapping(inner));
    const deferred = deferredCopy(inner, (copy) => {
      if (this.copies?.delete(deferred)) this.replace(outer, step, copy, Object.keys(copy).length * FIELD_BYTES);
    });
    return this.replace(outer, step, deferred, 0);
  }

  private replace(outer: Container, step: PathStep, copy: Container, bytes: number): Container {
    this.copies?.set(copy, bytes);
    this.bytes += bytes;
    if (outer === this.data) followCopy(this.data[step], copy);
    putField(outer, step, copy);
    return copy;
  }

  /** A copy lies only inside other copies. */
  private release(value: Json | undefined): void {
    const bytes = this.copies?.get(value);
    if (bytes === undefined) return;
    this.copies?.delete(value);
    this.bytes -= bytes;
    for (const inner of Object.values(value as Container)) this.release(inner);
  }
}

/** It has room for some more items, or V8 would copy it again for the first. */
function copyOfList(value: Json | undefined): [Container, bytes: number] {
  const copy = (Array.isArray(value) ? value : []).concat(SPARE_ITEMS);
  copy.length -= SPARE_ITEMS.length;
  return [copy, copy.length * ITEM_BYTES];
}

/** For thousands of fields, a spread takes nearly twice as long. */
function copyOfMapping(value: Json | undefined): [Container, bytes: number] {
  const [original, copy] = [isObject(value) ? value : {}, {}];
  const names = Object.keys(original);
  for (const name of names) putField(copy, name, original[name] as Json);
  return [copy, names.length * FIELD_BYTES];
}
