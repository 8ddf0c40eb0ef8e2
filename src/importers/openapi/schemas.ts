import { asText, atPointer, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { objectOf } from "../definition.js";
import { standardSchema } from "../dialects.js";
import { mapSubschemas } from "../subschemas.js";
import { LEFT_OPEN, standalone } from "./references.js";

export const JSON_MEDIA = /^(application\/([\w.-]+\+)?json|text\/json|(application|\*)\/\*)\s*(;|$)/i;

/** A schema of the document as plain JSON Schema, for what a client sends or for what it gets. */
export function schemaFor(side: "request" | "reply", schema: JsonObject, document: JsonObject): JsonObject {
  const root = standalone(schema, document);
  const leftOpen = JSON.stringify(root).includes(LEFT_OPEN);
  const otherSideOnly = side === "request" ? "readOnly" : "writeOnly";
  const isOtherSide = (field: Json | undefined): boolean =>
    [field, atPointer(root, asText(fieldOf(field, "$ref") ?? "/$ref"))].some(
      (part) => fieldOf(part, otherSideOnly) === true,
    );
  const convert = (source: JsonObject): JsonObject => {
    const { xml, externalDocs, discriminator, example, ...rest } = mapSubschemas(source, convert);
    const part = Object.fromEntries(Object.entries(rest).filter(([key]) => !/^x-(?!nullable$)/.test(key)));
    if (example !== undefined) part.examples ??= [example];
    if (Array.isArray(part.required))
      part.required = part.required.filter((name) => !isOtherSide(fieldOf(part.properties, asText(name))));
    // `oneOf` refuses a value that fits two branches: those that a discriminator tells apart, or that were left open.
    if ((objectOf(discriminator).propertyName || leftOpen) && part.oneOf && !part.anyOf) {
      part.anyOf = part.oneOf;
      delete part.oneOf;
    }
    return part;
  };
  return standardSchema(convert(root));
}
