import { fieldOf, type Json, type JsonObject, putField } from "../json.js";

/**
 * Acts as a copy of a mapping that never changes, but holds only what is written to it. To list its fields takes as long
 * as to copy them, so that makes the real copy, which `onCopied` gets and this stands for from then on.
 */
export function deferredCopy(original: JsonObject, onCopied: (copy: JsonObject) => void): JsonObject {
  const written = new Map<string, Json>();
  /** One that is written again comes last. */
  const removed = new Set<string>();
  const fieldAt = (name: string | symbol): Json | undefined => {
    if (typeof name === "symbol") return undefined;
    return written.has(name) || removed.has(name) ? written.get(name) : fieldOf(original, name);
  };
  const traps: ProxyHandler<JsonObject> = {
    get(empty, name) {
      const value = fieldAt(name);
      return value === undefined ? Reflect.get(empty, name) : value;
    },
    has: (empty, name) => fieldAt(name) !== undefined || name in empty,
    getOwnPropertyDescriptor(_, name) {
      const value = fieldAt(name);
      return value === undefined ? undefined : { value, enumerable: true, writable: true, configurable: true };
    },
    // An assignment comes here too.
    defineProperty: (_, name: string, { value }) => Boolean(written.set(name, value)),
    deleteProperty(_, name: string) {
      written.delete(name);
      return Boolean(removed.add(name));
    },
    ownKeys(copy) {
      for (const name of Object.keys(original)) if (!removed.has(name)) putField(copy, name, original[name] as Json);
      for (const [name, value] of written) putField(copy, name, value);
      for (const trap of Object.keys(traps)) Reflect.deleteProperty(traps, trap);
      onCopied(copy);
      return Object.keys(copy);
    },
  };
  return new Proxy({}, traps);
}
