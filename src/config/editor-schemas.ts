// JSON Schemas of our files, for editors. They know keys, types and ranges; `check` knows the rest.
import * as z from "zod";
import { CHECKS } from "../checks/table.js";
import { tabulate } from "../core/collections.js";
import { ERROR_FORMAT_NAMES, WRITTEN_ERROR } from "../core/contract/error-format.js";
import { contractSchema } from "../core/contract/schema.js";
import { FAULT_NAMES } from "../core/faults/table.js";
import { sameJson, withoutField } from "../core/json.js";
import { longFormSchema } from "../core/profile/profile.js";
import { ruleSchema } from "../core/profile/rule.js";
import { shortEntrySchema } from "../core/profile/short-form.js";
import { detailedSettingSchema, settingWordSchema } from "../scenario/check-settings.js";
import { DIMENSIONS } from "../scenario/scenario.js";
import { LOCAL_KEYS, scenarioSchema } from "../scenario/schema.js";

type Schema = z.core.JSONSchema.BaseSchema;

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

const listOf = (items: Schema): Schema => ({ type: "array", items });
const either = (...anyOf: Schema[]): Schema => ({ anyOf });
const defined = (name: string): Schema => ({ $ref: `#/definitions/${name}` });

export function editorSchemas(): Record<"contract" | "profile" | "scenario", Schema> {
  const rule = ruleNamedBy("fault");
  // In a step, `fault_type` may stand for `fault`.
  const injected_rule = either(defined("rule"), ruleNamedBy("fault_type"));
  return {
    contract: file("contract", contract()),
    profile: file("profile", profile(), { rule }, defined("rule")),
    scenario: file("scenario", scenario(), { rule, injected_rule }),
  };
}

/** A file holds one of its kind, or a bare list. */
function file(kind: string, one: Schema, more: Record<string, Schema> = {}, item = defined(kind)): Schema {
  const definitions = { [kind]: one, ...more };
  return { $schema: DRAFT_7, title: `toolquake ${kind}`, ...either(defined(kind), listOf(item)), definitions };
}

function contract(): Schema {
  const schema = convert(contractSchema);
  return withKeys(schema, {
    upstream: either({ type: "string" }, schema.properties?.upstream as Schema),
    error_format: either({ enum: ERROR_FORMAT_NAMES }, convert(z.strictObject(WRITTEN_ERROR))),
  });
}

/** With `rules` it is the long form. Without, each other key is a tool, with its settings in the short form. */
function profile(): Schema {
  const long = withKeys(convert(longFormSchema()), { rules: either(listOf(defined("rule")), { type: "null" }) });
  const short = { ...long, additionalProperties: convert(shortEntrySchema) };
  return either(long, withKeys(short, { rules: { not: {} } }));
}

function scenario(): Schema {
  const schema = convert(scenarioSchema(undefined, CHECKS, LOCAL_KEYS));
  const word = either(convert(settingWordSchema), { type: "boolean" });
  const settings = CHECKS.map((check) => [check.id, either(word, convert(detailedSettingSchema(check)))]);
  const step = itemOf(schema.properties?.steps as Schema);
  const some = (item: Schema): Schema => either(listOf(item), item, { type: "null" });
  const question = convert(z.strictObject({ judge: z.string() }));
  const sentence = either({ type: "string" }, question);
  const ruleEntry = withKeys(
    itemOf(schema.properties?.evaluation_rules as Schema),
    tabulate(DIMENSIONS, () => sentence),
  );
  const acceptance = schema.properties?.acceptance as Schema;
  const fact = either({ type: "string" }, itemOf(acceptance.properties?.required_facts as Schema));
  return withKeys(schema, {
    evaluation_rules: some(either(ruleEntry, question)),
    acceptance: withKeys(acceptance, { required_facts: some(fact) }),
    faults: some(defined("rule")),
    steps: some(withKeys(step, { inject_fault: defined("injected_rule") })),
    checks: {
      type: ["object", "null"],
      properties: Object.fromEntries(settings),
      additionalProperties: false,
    } as never,
  });
}

/** What all faults share is said once, beside the names of the faults, where an editor offers it from the start. */
function ruleNamedBy(key: string): Schema {
  const variants = (convert(ruleSchema).oneOf ?? []).map(({ properties = {} }) => properties);
  const shared = Object.entries(variants[0] ?? {}).filter(([name, field]) =>
    variants.every((variant) => sameJson(variant[name], field)),
  );
  const allowed = Object.fromEntries(shared.map(([name]) => [name, true]));
  return {
    type: "object",
    required: [key],
    properties: { [key]: { enum: [...FAULT_NAMES] }, ...Object.fromEntries(shared) },
    oneOf: variants.map(({ fault = {}, ...own }) => ({
      properties: { [key]: fault, ...own, ...allowed },
      additionalProperties: false,
    })),
  };
}

function withKeys(object: Schema, keys: Record<string, Schema>): Schema {
  return { ...object, properties: { ...object.properties, ...keys } };
}

function itemOf(list: Schema): Schema {
  return (list.items as Schema | undefined) ?? itemOf(list.anyOf?.[0] as Schema);
}

function convert(schema: z.ZodType): Schema {
  const json = z.toJSONSchema(schema, { target: "draft-7", io: "input", unrepresentable: "any", override: asWritten });
  return withoutField(JSON.parse(JSON.stringify(json, spellOutLists)), "$schema");
}

/** zod cannot see what a preprocessing step lets through, so each key is asked whether it may be absent or empty. */
function asWritten({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodTypes; jsonSchema: Schema }): void {
  if (zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodUnknown)
    Object.assign(jsonSchema, convert(zodSchema.out as z.ZodType));
  if (!(zodSchema instanceof z.ZodObject)) return;
  const keys = (test: (field: z.ZodType) => boolean): string[] =>
    Object.keys(zodSchema.shape).filter((key) => test(zodSchema.shape[key]));
  jsonSchema.required = keys((field) => !field.safeParse(undefined).success);
  const { properties = {} } = jsonSchema;
  for (const key of keys((field) => field.safeParse(null).success))
    properties[key] = either(properties[key] as Schema, { type: "null" });
}

function spellOutLists(_: string, value: Schema | null): unknown {
  if (value?.one_or_more !== true) return value;
  const { one_or_more: _marker, type, items, ...rest } = value;
  return { ...rest, ...either({ type, items }, items as Schema) };
}
