import {
  certainPartsOf,
  declaredFields,
  declaredTypes,
  partsOf,
  requiredFields,
} from "../../core/contract/schema-parts.js";
import type { Json, JsonObject } from "../../core/json.js";
import { objectOf, Unservable } from "../definition.js";
import { follow } from "./references.js";
import { fieldsMarked, jsonTypeAmong } from "./schemas.js";
import { concreteType } from "./spelling.js";

const FORM_MEDIA = /^(application\/x-www-form-urlencoded|multipart\/form-data)/i;
const PLAIN_KEY =
  /^(type|properties|required|allOf|\$ref|title|description|examples?|xml|externalDocs|deprecated|x-.*)$/;
const MAX_MERGED_PARTS = 100;

export interface Body {
  schema: JsonObject;
  required: boolean;
  form: boolean;
  mediaType: string;
  /** The styles of a form's fields. */
  encoding: JsonObject;
  /** Present where the body is just named fields, which can stand beside the parameters. */
  fields?: Fields;
}

interface Fields {
  properties: Map<string, Json>;
  /** Of a client, which sends no `readOnly` field. */
  required: string[];
  closed: boolean;
}

export function bodyOf(operation: JsonObject, document: JsonObject): Body | undefined {
  const { content, required } = follow(operation.requestBody, document);
  const types = Object.keys(objectOf(content));
  const json = jsonTypeAmong(types);
  const type = json ?? types.find((name) => FORM_MEDIA.test(name)) ?? types[0];
  if (type === undefined) return undefined;
  const media = objectOf(objectOf(content)[type]);
  const schema = objectOf(media.schema);
  const form = FORM_MEDIA.test(type);
  const mediaType = json?.includes("*") ? "application/json" : concreteType(type);
  const body = { required: required === true, form, mediaType, encoding: objectOf(media.encoding) };
  const parts = partsOf(schema, document);
  const hasFields = declaredFields(parts).length > 0;
  // Stripe gives each GET a form that can hold nothing.
  if (form && !hasFields && schema.additionalProperties === false && !schema.patternProperties) return undefined;
  if (json || form) return { ...body, schema, fields: fieldsOf(schema, document) };
  if (hasFields || [...declaredTypes(parts)].some((declared) => declared !== "string" && declared !== "null"))
    throw new Unservable(`its body is ${types.join(" or ")}; only JSON, forms and plain content can be read`);
  return { ...body, schema: { type: "string", contentMediaType: type, ...schema } };
}

/** The fields of an object, or of an `allOf` of objects, where nothing else constrains it. */
function fieldsOf(schema: JsonObject, document: JsonObject): Fields | undefined {
  const parts = certainPartsOf(schema, document);
  const withFields = parts.filter((part) => part.properties);
  const properties = new Map<string, Json>();
  for (const part of parts) {
    const { additionalProperties: others = true, nullable, ...own } = part;
    const plain = (own.type ?? "object") === "object" && Object.keys(own).every((key) => PLAIN_KEY.test(key));
    const closes = others === false && withFields.every((other) => other === part);
    if (!plain || nullable === true || (others !== true && !closes) || parts.length > MAX_MERGED_PARTS)
      return undefined;
    // Refuses a reference that leads nowhere.
    follow(part, document);
    for (const [name, field] of Object.entries(objectOf(own.properties))) {
      const earlier = properties.get(name);
      properties.set(name, earlier === undefined ? field : { allOf: [earlier, field] });
    }
  }
  const unsent = fieldsMarked("readOnly", parts, document);
  const required = requiredFields(parts).filter((name) => !unsent.includes(name));
  const closed = parts.some(({ additionalProperties }) => additionalProperties === false);
  return properties.size > 0 ? { properties, required, closed } : undefined;
}
