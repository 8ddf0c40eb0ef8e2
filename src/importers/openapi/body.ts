import { asText, type Json, type JsonObject } from "../../core/json.js";
import { listOf, objectOf, Unservable } from "../definition.js";
import { follow } from "./references.js";
import { JSON_MEDIA } from "./schemas.js";

const FORM_MEDIA = /^(application\/x-www-form-urlencoded|multipart\/form-data)/i;
const PLAIN_KEY = /^(type|properties|required|allOf|title|description|examples?|xml|externalDocs|deprecated|x-.*)$/;
const MAX_MERGED_PARTS = 100;

export interface Body {
  schema: JsonObject;
  required: boolean;
  form: boolean;
  /** The styles of a form's fields. */
  encoding: JsonObject;
  /** Present where the body is just named fields, which can stand beside the parameters. */
  fields?: Fields;
}

interface Fields {
  properties: Map<string, Json>;
  required: string[];
  closed: boolean;
}

export function bodyOf(operation: JsonObject, document: JsonObject): Body | undefined {
  const { content, required } = follow(operation.requestBody, document);
  const types = Object.keys(objectOf(content));
  const understood = types.find((type) => JSON_MEDIA.test(type)) ?? types.find((type) => FORM_MEDIA.test(type));
  const type = understood ?? types[0];
  if (type === undefined) return undefined;
  const media = objectOf(objectOf(content)[type]);
  const schema = objectOf(media.schema);
  const body = { required: required === true, form: FORM_MEDIA.test(type), encoding: objectOf(media.encoding) };
  if (understood) return { ...body, schema, fields: fieldsOf(schema, document) };
  const { type: declared, properties, allOf } = follow(schema, document);
  if ((declared ?? "string") !== "string" || properties || allOf)
    throw new Unservable(`its body is ${types.join(" or ")}; only JSON, forms and plain content can be read`);
  return { ...body, schema: { type: "string", contentMediaType: type, ...schema } };
}

/** The fields of an object, or of an `allOf` of objects, where nothing else constrains it. */
function fieldsOf(schema: JsonObject, document: JsonObject): Fields | undefined {
  const fields: Fields = { properties: new Map(), required: [], closed: false };
  const parts: Json[] = [schema];
  for (const part of parts) {
    const { additionalProperties: others = true, nullable, ...own } = follow(part, document);
    parts.push(...listOf(own.allOf));
    fields.closed = others === false && parts.length === 1;
    const plain = (own.type ?? "object") === "object" && Object.keys(own).every((key) => PLAIN_KEY.test(key));
    if (!plain || nullable === true || (others !== true && !fields.closed) || parts.length > MAX_MERGED_PARTS)
      return undefined;
    for (const [name, field] of Object.entries(objectOf(own.properties))) {
      const earlier = fields.properties.get(name);
      fields.properties.set(name, earlier === undefined ? field : { allOf: [earlier, field] });
    }
    fields.required.push(...listOf(own.required).map(asText));
  }
  return fields.properties.size > 0 ? fields : undefined;
}
