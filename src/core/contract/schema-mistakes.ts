// What is wrong with a user's JSON Schema itself.
import type { ValidateFunction } from "ajv";
import type * as z from "zod";
import { cached } from "../collections.js";
import { messageOf, orUndefined } from "../errors.js";
import { jsonObject } from "../fields.js";
import { asText, atPointer, isObject, type JsonObject, withoutField } from "../json.js";
import { suggestion } from "../nearest.js";
import { compile, type Dialect, dialectOf, type Violation, violationOf } from "./json-schema.js";
import { compileMetaSchema } from "./meta-schema.js";
import { lenientRegExp } from "./pattern/matcher.js";
import { isBareProperties, misspeltKeywords } from "./typos.js";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const metaValidators = new Map<Dialect, ValidateFunction>();

export function schemaViolations(schema: JsonObject): Violation[] {
  if (isBareProperties(schema))
    return [{ pointer: "", message: 'these look like fields. Put them under "properties", beside type: object' }];
  const typos = misspeltKeywords(schema);
  if (typos.length > 0) return typos;
  const dialect = dialectOf(schema);
  const validate = cached(metaValidators, dialect, () => compileMetaSchema(dialect).validate);
  if (!validate(withoutField(schema, "$schema"))) {
    const found = (validate.errors ?? []).map(violationOf);
    // A failed `anyOf` of the meta-schema reports each branch; the first at the deepest place is the cause.
    const causes = found.filter(
      ({ pointer }, index) =>
        found.findIndex((other) => other.pointer === pointer) === index &&
        !found.some((other) => other.pointer.startsWith(`${pointer}/`)),
    );
    return causes.map(({ pointer, message }) => ({ pointer, message: explain(schema, pointer, message) }));
  }
  try {
    if (mayNotCompile(schema, dialect)) compile(schema, false);
    return [];
  } catch (error) {
    const remedy = /resolve reference/.test(messageOf(error)) ? ". Nothing is fetched: put it under $defs" : "";
    return [{ pointer: "", message: `bad JSON Schema: ${messageOf(error)}${remedy}` }];
  }
}

/** The meta-schema lets a broken reference or pattern through. Compiling finds those, but is too slow to do for all. */
function mayNotCompile(schema: JsonObject, dialect: Dialect): boolean {
  const text = JSON.stringify(schema);
  if (!/"(\$ref|\$dynamicRef|pattern|patternProperties|nullable)":/.test(text)) return false;
  if (/"(\$id|\$anchor|\$dynamic\w+|patternProperties|nullable)":|"enum":\[\]/.test(text)) return true;
  return [...text.matchAll(/"(\$ref|pattern)":("(?:[^"\\]|\\.)*")/g)].some(([, keyword, value = ""]) =>
    keyword === "pattern"
      ? !orUndefined(() => lenientRegExp(JSON.parse(value)))
      : !isDefinition(schema, dialect, JSON.parse(value)),
  );
}

/** One that the meta-schema has checked, and that is more than another reference. */
function isDefinition(schema: JsonObject, dialect: Dialect, ref: string): boolean {
  const checked = dialect === "2020-12" ? /^#\/(\$defs|definitions)\/[\w.-]+$/ : /^#\/definitions\/[\w.-]+$/;
  const target = checked.test(ref) ? atPointer(schema, ref) : undefined;
  return isObject(target) && !("$ref" in target);
}

function explain(schema: JsonObject, pointer: string, message: string): string {
  const value = atPointer(schema, pointer);
  if (/\/type(\/\d+)?$/.test(pointer) && message.startsWith("must be one of")) {
    return `unknown type ${JSON.stringify(value)}. ${suggestion(asText(value), TYPES)}`;
  }
  if (pointer.endsWith("/required") && typeof value === "boolean") {
    return "required is a list of names, beside the properties that it names";
  }
  return `bad JSON Schema: ${pointer} ${message}`;
}

export const jsonSchemaSchema: z.ZodType<JsonObject, JsonObject> = jsonObject.superRefine((schema, context) => {
  for (const { pointer, message } of schemaViolations(schema)) {
    context.addIssue({ code: "custom", path: pointer.split("/").slice(1), message });
  }
});
