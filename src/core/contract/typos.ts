// JMESPath and JSON Schema pass over a name that they do not know, so a typo would silently switch a test off.
import { isObject, type Json, type JsonObject, pointerTo } from "../json.js";
import { misspelling } from "../nearest.js";

const DECISIVE_KEYWORDS = ["required", "properties", "additionalProperties"];

/** The first `root.name` in an expression that is nearly one of the known names, as a sentence. */
export function misspeltField(source: string, root: string, known: readonly string[]): string | undefined {
  const field = new RegExp(`(?<![\\w.]|\\w\\.)(?:\\$\\.)?${root}\\.([A-Za-z_]\\w*)`, "g");
  for (const [, name = ""] of source.matchAll(field)) {
    const meant = misspelling(name, known);
    if (meant) return `there is no ${root}.${name}. Did you mean "${meant}"?`;
  }
  return undefined;
}

export function misspeltKeywords(schema: Json | undefined, pointer = ""): { pointer: string; message: string }[] {
  if (!isObject(schema)) return [];
  const own = Object.keys(schema).flatMap((key) => {
    const meant = misspelling(key, DECISIVE_KEYWORDS);
    return meant && !(meant in schema)
      ? { pointer: pointerTo(pointer, key), message: `unknown keyword "${key}". Did you mean "${meant}"?` }
      : [];
  });
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...own,
    ...fields.flatMap(([name, field]) => misspeltKeywords(field, pointerTo(`${pointer}/properties`, name))),
    ...misspeltKeywords(schema.items, `${pointer}/items`),
  ];
}

/** `{city: {type: string}}` is a valid schema, of any value at all. */
export function isBareProperties(schema: JsonObject): boolean {
  const keywords = ["items", "additionalProperties", "propertyNames", "not"];
  const entries = Object.entries(schema);
  return (
    entries.length > 0 &&
    entries.every(([key, value]) => !keywords.includes(key) && isObject(value) && typeof value.type === "string")
  );
}
