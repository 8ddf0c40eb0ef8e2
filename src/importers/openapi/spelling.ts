// OpenAPI's `style`, `explode` and `encoding`, in the words of a route.
import { MEDIA_TYPE, type Route } from "../../core/contract/route.js";
import { declaredTypes, partsOf, partsOfItems } from "../../core/contract/schema-parts.js";
import { asText, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { textOf } from "../definition.js";

export interface FieldSpelling {
  style?: NonNullable<Route["styles"]>[string];
  explode?: boolean;
  /** Its media type, where it is a file. */
  file?: string;
}

const STYLES: Record<string, FieldSpelling["style"]> = {
  spaceDelimited: "space",
  pipeDelimited: "pipe",
  tabDelimited: "tab",
  deepObject: "deep",
  label: "label",
  matrix: "matrix",
};

/** One type that a client can send, where the document may give several or a range. */
export function concreteType(declared: string): string {
  const types = declared.split(",").map((type) => type.trim());
  return types.find((type) => MEDIA_TYPE.test(type)) ?? "application/octet-stream";
}

function kindOf(parts: JsonObject[]): { isMap: boolean; isList: boolean } {
  const is = (type: string, keyword: string): boolean =>
    declaredTypes(parts).has(type) || parts.some((part) => keyword in part);
  return { isMap: is("object", "properties"), isList: is("array", "items") };
}

export function parameterSpelling(parameter: JsonObject, schema: Json, document: JsonObject): FieldSpelling {
  const { in: place, style: named = "form", explode: said, content } = parameter;
  const { isMap, isList } = kindOf(partsOf(schema, document));
  if (content) return isMap || isList ? { style: "json" } : {};
  const style = fieldOf(STYLES as JsonObject, asText(named)) as FieldSpelling["style"];
  if (place === "path" || place === "header")
    return { style, explode: said === true && (isMap || (isList && style !== undefined)) };
  if (style === "deep") return { style };
  if (said ?? style === undefined) return { explode: isMap };
  return { style: style ?? (isMap || isList ? "comma" : undefined) };
}

/** With no style, the field's media type decides: an object is JSON, and binary text in a multipart form is a file. */
export function formSpelling(
  encoding: JsonObject,
  schema: Json,
  document: JsonObject,
  multipart: boolean,
): FieldSpelling {
  const parts = partsOf(schema, document);
  const withItems = [...parts, ...partsOfItems(parts, document)];
  const binary = withItems.find((part) => part.format === "binary" || (part.contentMediaType && !part.contentEncoding));
  const mediaType = textOf(encoding.contentType) ?? textOf(binary?.contentMediaType) ?? "";
  if (multipart && binary) return { file: concreteType(mediaType) };
  if ((encoding.style ?? encoding.explode) !== undefined) return parameterSpelling(encoding, schema, document);
  const { isMap, isList } = kindOf(parts);
  return isMap || (isList && /json/i.test(mediaType)) ? { style: "json" } : {};
}

export function routeSpelling(fields: Map<string, FieldSpelling>): Pick<Route, "styles" | "explode" | "files"> {
  const those = (key: keyof FieldSpelling) =>
    [...fields].flatMap(([name, own]) => (own[key] ? [[name, own[key]]] : []));
  const [styles, exploded, files] = [those("style"), those("explode"), those("file")];
  return {
    ...(styles.length > 0 && { styles: Object.fromEntries(styles) }),
    ...(exploded.length > 0 && { explode: exploded.map(([name]) => name as string) }),
    ...(files.length > 0 && { files: Object.fromEntries(files) }),
  };
}
