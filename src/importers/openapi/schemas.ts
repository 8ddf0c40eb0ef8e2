import { generateOutput } from "../../core/contract/generate.js";
import { validatorOf } from "../../core/contract/json-schema.js";
import { schemaViolations } from "../../core/contract/schema-mistakes.js";
import { certainPartsOf, declaredFields, partsOf } from "../../core/contract/schema-parts.js";
import { DEFAULT_CLOCK } from "../../core/engine/world.js";
import { orUndefined } from "../../core/errors.js";
import { asText, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { objectOf } from "../definition.js";
import { standardSchema } from "../dialects.js";
import { mapSubschemas } from "../subschemas.js";
import { LEFT_OPEN, standalone } from "./references.js";

export const JSON_MEDIA = /^(application\/([\w.-]+\+)?json|text\/json|(application|\*)\/\*)\s*(;|$)/i;

/** Plain JSON where it is offered, since a patch format beside it takes another body. */
export function jsonTypeAmong(types: string[]): string | undefined {
  return types.find((type) => /^application\/json\s*(;|$)/i.test(type)) ?? types.find((type) => JSON_MEDIA.test(type));
}

/** A made-up value, the same at each import. Nothing where none fits. */
export function sampleOf(schema: JsonObject): Json | undefined {
  if (schemaViolations(schema).length > 0) return undefined;
  const key = { seed: "", tool: "import", input: null, clockMs: Date.parse(DEFAULT_CLOCK) };
  return orUndefined(() => generateOutput(schema, validatorOf(schema), key));
}

/** The fields that any of these parts marks so, itself or through a `$ref` or a combiner. */
export function fieldsMarked(mark: "readOnly" | "writeOnly", parts: JsonObject[], root: JsonObject): string[] {
  const isMarked = (field?: Json): boolean => partsOf(field, root).some((part) => part[mark] === true);
  return declaredFields(parts).filter((name) => parts.some(({ properties }) => isMarked(fieldOf(properties, name))));
}

/** A field that only the other side sends is not required, whichever part of an `allOf` marks it and whichever requires it. */
function waive(mark: "readOnly" | "writeOnly", schema: JsonObject, root: JsonObject): Json {
  const marked = fieldsMarked(mark, certainPartsOf(schema, root), root);
  for (const part of marked.length > 0 ? partsOf(schema, root) : []) {
    if (Array.isArray(part.required)) part.required = part.required.filter((name) => !marked.includes(asText(name)));
  }
  return mapSubschemas(schema, (inner) => waive(mark, inner, root));
}

/** A schema of the document as plain JSON Schema, for what a client sends or for what it gets. */
export function schemaFor(side: "request" | "reply", schema: JsonObject, document: JsonObject): JsonObject {
  const root = standalone(schema, document);
  const leftOpen = JSON.stringify(root).includes(LEFT_OPEN);
  waive(side === "request" ? "readOnly" : "writeOnly", root, root);
  const convert = (source: JsonObject): JsonObject => {
    const { xml, externalDocs, discriminator, example, ...rest } = mapSubschemas(source, convert);
    const part = Object.fromEntries(Object.entries(rest).filter(([key]) => !/^x-(?!nullable$)/.test(key)));
    if (example !== undefined) part.examples ??= [example];
    // `oneOf` refuses a value that fits two branches: those that a discriminator tells apart, or that were left open.
    if ((objectOf(discriminator).propertyName || leftOpen) && part.oneOf && !part.anyOf) {
      part.anyOf = part.oneOf;
      delete part.oneOf;
    }
    return part;
  };
  return standardSchema(convert(root));
}
