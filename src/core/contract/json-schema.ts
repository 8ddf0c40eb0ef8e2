// Users' JSON Schemas, in draft-07 or 2020-12.

import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { cached } from "../collections.js";
import { type Json, type JsonObject, pointerTo, withoutField } from "../json.js";
import { ifAffordable, withinBudget } from "./budget.js";
import { withMeteredKeywords } from "./metered-keywords.js";
import { lenientRegExp, Matcher } from "./pattern/matcher.js";
import { SENT_BODY } from "./route.js";

export type Violation = { pointer: string; message: string };
/** Empty where the value is valid. */
export type Validator = (value: Json) => Violation[];

const MAX_VIOLATIONS = 20;
// Listing every violation takes memory for each, so a larger value is told only its first.
const MAX_CHARS_FOR_ALL_VIOLATIONS = 65_536;

const REMEDY = "Send less, or look in the schema for a backreference, or for choices that refer back to themselves.";

const matcherOf = (pattern: string): Matcher => new Matcher(lenientRegExp(pattern));

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  addUsedSchema: false,
  validateSchema: false,
  code: { regExp: Object.assign(matcherOf, { code: "matcherOf" }), optimize: false },
};

export type Dialect = "draft-07" | "2020-12";
const instances = new Map<string, Ajv>();

function ajvFor(dialect: Dialect, allErrors: boolean): Ajv {
  return cached(instances, `${dialect} ${allErrors}`, () => {
    const ajv = formats.default(new (dialect === "2020-12" ? Ajv2020 : Ajv)({ ...OPTIONS, allErrors }));
    // Draft-04's spelling of `$id`, which ajv would refuse outright.
    return withMeteredKeywords(ajv.removeKeyword("id"));
  });
}

export function dialectOf(schema: JsonObject): Dialect {
  if (typeof schema.$schema === "string") return /draft-0\d/.test(schema.$schema) ? "draft-07" : "2020-12";
  // Only the older drafts write a tuple as a list under `items`.
  return JSON.stringify(schema).includes('"items":[') ? "draft-07" : "2020-12";
}

export function compile(schema: JsonObject, allErrors: boolean): ValidateFunction {
  const ajv = ajvFor(dialectOf(schema), allErrors);
  // Without an id, ajv cannot resolve `$ref: "#"`, which is how zod writes a recursive schema.
  const bare = { $id: "schema", ...withoutField(schema, "$schema", "$async") };
  try {
    return ajv.compile(bare);
  } finally {
    ajv.removeSchema(bare);
  }
}

/** Compiles on first use, so that a thousand contracts start as quickly as ten. */
export function validatorOf(schema: JsonObject, name = "a schema"): Validator {
  const check = { subject: `Checking against ${name}`, remedy: REMEDY, passes: 3 };
  let quick: ValidateFunction | undefined;
  let thorough: ValidateFunction | undefined;
  return (value) => {
    quick ??= compile(schema, false);
    if (withinBudget(check, value, quick)) return [];
    if (JSON.stringify(value).length > MAX_CHARS_FOR_ALL_VIOLATIONS) return violations(quick);
    thorough ??= compile(schema, true);
    return violations(ifAffordable(check, value, thorough) === undefined ? quick : thorough);
  };
}

function violations({ errors }: ValidateFunction): Violation[] {
  return (errors ?? []).slice(0, MAX_VIOLATIONS).map(violationOf);
}

export function violationOf({ keyword, instancePath, params, message = "is not valid" }: ErrorObject): Violation {
  if (keyword === "required" || (keyword === "dependentRequired" && params.property === SENT_BODY))
    return { pointer: pointerTo(instancePath, params.missingProperty), message: "is required" };
  if (keyword === "additionalProperties") {
    return { pointer: pointerTo(instancePath, params.additionalProperty), message: "is not a known field" };
  }
  if (keyword === "enum") {
    return { pointer: instancePath, message: `must be one of ${JSON.stringify(params.allowedValues)}` };
  }
  return { pointer: instancePath, message };
}

export function listViolations(found: Violation[]): string {
  return found.map(({ pointer, message }) => `${pointer || "the value"} ${message}`).join("; ");
}
