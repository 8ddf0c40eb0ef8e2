// A handler edits a draft of the state. It copies nothing that the handler does not reach, so a call costs what it touches.
import { inspect } from "node:util";
import { changesBetween } from "../../core/engine/diff.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import type { Change } from "../../core/trace.js";

const GONE = Symbol("deleted");
/** Under this key a draft gives what lies behind it. */
const BEHIND = Symbol("behind");

/** The fields that have been read or written lie over the original's. */
class Overlay {
  readonly fields = new Map<string, unknown>();

  constructor(readonly original: JsonObject) {}

  has(name: string | symbol): name is string {
    if (typeof name === "symbol") return false;
    return this.fields.has(name) ? this.fields.get(name) !== GONE : Object.hasOwn(this.original, name);
  }

  get(name: string): unknown {
    if (this.fields.has(name)) return this.fields.get(name);
    const value = this.original[name];
    return isContainer(value) ? this.fields.set(name, draftOf(value)).get(name) : value;
  }

  [inspect.custom](): unknown {
    return plain(this);
  }
}

const OF_OBJECTS: ProxyHandler<Overlay> = {
  get: (overlay, name) => (name === BEHIND ? overlay : overlay.has(name) ? overlay.get(name) : Reflect.get({}, name)),
  set: (overlay, name, value) => Boolean(overlay.fields.set(String(name), value)),
  defineProperty: (overlay, name, { value }) => Boolean(overlay.fields.set(String(name), value)),
  deleteProperty: (overlay, name) => Boolean(overlay.fields.set(String(name), GONE)),
  has: (overlay, name) => overlay.has(name),
  preventExtensions() {
    throw new Error("the state cannot be frozen. Freeze a structuredClone of it");
  },
  getPrototypeOf: () => Object.prototype,
  ownKeys: (overlay) =>
    [...new Set([...Object.keys(overlay.original), ...overlay.fields.keys()])].filter((name) => overlay.has(name)),
  getOwnPropertyDescriptor: (overlay, name) =>
    overlay.has(name) ? { value: overlay.get(name), enumerable: true, writable: true, configurable: true } : undefined,
};

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

export function draftOf<Value extends object>(original: Value): Value {
  if (!Array.isArray(original)) return new Proxy(new Overlay(original as JsonObject), OF_OBJECTS) as Value;
  // A list is quick to copy. An item that is still the original's own becomes a draft when it is read.
  const items = [...original];
  return new Proxy(items, {
    get(_, key) {
      if (key === BEHIND) return { items, original };
      const item = Reflect.get(items, key);
      if (isContainer(item) && item === Reflect.get(original, key)) Reflect.set(items, key, draftOf(item));
      return Reflect.get(items, key);
    },
  }) as Value;
}

/** The value as JSON would have it, with no draft in it. What is unchanged is the original itself. */
export function plain(value: unknown): Json | undefined {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${value} is not a JSON number`);
  if (!isContainer(value)) return value === GONE || typeof value === "function" ? undefined : (value as Json);
  const behind = Reflect.get(value, BEHIND) ?? value;
  if (behind instanceof Overlay) {
    const { original, fields } = behind;
    const now = [...fields].map(([name, field]) => [name, plain(field)] as const);
    if (now.every(([name, field]) => field === fieldOf(original, name))) return original;
    return withoutGaps(Object.entries({ ...original, ...Object.fromEntries(now) }));
  }
  if (Array.isArray(value)) {
    const { items = value, original = [] } = behind as { items?: unknown[]; original?: Json[] };
    const now = Array.from(items, (item, at) => (item === original[at] ? (item as Json) : plain(item)) ?? null);
    return now.length === original.length && now.every((item, at) => item === original[at]) ? original : now;
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return plain(value.toJSON());
  if (value instanceof Map || value instanceof Set)
    throw new Error("a Map or a Set is not JSON. Use an object or a list");
  return withoutGaps(Object.entries(value).map(([name, field]) => [name, plain(field)]));
}

function withoutGaps(fields: [string, Json | undefined][]): JsonObject {
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as JsonObject;
}

/** What the handler has done to a draft of `original`. Only the fields that it reached are compared. */
export function changesIn(draft: unknown, original: Json | undefined, path: string[] = []): Change[] {
  const behind = isObject(draft) && Reflect.get(draft, BEHIND);
  if (!(behind instanceof Overlay) || behind.original !== original) return changesBetween(original, plain(draft), path);
  return [...behind.fields].flatMap(([name, field]) => changesIn(field, fieldOf(original, name), [...path, name]));
}
