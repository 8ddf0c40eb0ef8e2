// Makes the code that ajv writes count its steps, and takes the slow ways out of `uniqueItems`, `enum` and `format: url`.
import { _, type Ajv, type Code, type CodeKeywordDefinition, type KeywordCxt, type Name } from "ajv";
import { canonical, isObject, type Json, type JsonObject } from "../json.js";
import { spend, spendOn, stepsToList } from "./budget.js";
import { Matcher } from "./pattern/matcher.js";

const KEYWORD_STEPS = 3;
const LONG_ENUM = 16;

/** What a keyword takes for its data, apart from what the keywords below it take. */
const COSTS: [RegExp, (data: never) => void][] = [
  [/^(items|additionalItems|unevaluatedItems|contains)$/, (list: Json[]) => spend(list.length)],
  [/^(min|max)Length$/, (text: string) => spend(text.length >> 2)],
  [/^format$/, (data: Json) => spend(typeof data === "string" ? 10 + data.length : 0)],
  [/[a-z]Properties$|^propertyNames$/, (object: JsonObject) => spend(stepsToList(Object.keys(object).length))],
];

const QUICKER: Record<string, (context: KeywordCxt) => boolean> = {
  enum(context) {
    const values = context.schema as Json[];
    if (values.length < LONG_ENUM || values.some((value) => value && typeof value === "object")) return false;
    context.pass(_`${outside(context, new Set(values))}.has(${context.data})`);
    return true;
  },
  uniqueItems(context) {
    if (!context.schema) return false;
    const types = [context.parentSchema.items?.type ?? "object"].flat();
    // Ajv compares every pair, unless it knows that the items are plain.
    if (!types.includes("object") && !types.includes("array")) {
      context.gen.code(_`${outside(context, spendOn)}(${context.data}, 12)`);
      return false;
    }
    const pair = context.gen.const("pair", _`${outside(context, lastEqualPair)}(${context.data})`);
    context.setParams({ j: _`${pair}[0]`, i: _`${pair}[1]` });
    context.fail(pair);
    return true;
  },
};

export function withMeteredKeywords(ajv: Ajv): Ajv {
  for (const keyword of Object.keys(ajv.RULES.all)) {
    const definition = ajv.getKeyword(keyword) as CodeKeywordDefinition;
    const { code } = definition;
    const cost = COSTS.find(([names]) => names.test(keyword))?.[1];
    if (!code) continue;
    definition.code = (context, ruleType) => {
      if (cost) context.gen.code(_`${outside(context, cost)}(${context.data})`);
      if (QUICKER[keyword]?.(context)) return;
      context.gen.code(_`${outside(context, spend)}(${ownSteps(context)})`);
      code(context, ruleType);
    };
  }
  // The other formats take time in step with the text's length.
  const url = new Matcher(ajv.formats.url as RegExp);
  return ajv.addFormat("url", (text) => url.test(text));
}

function ownSteps(context: KeywordCxt): number | Code {
  const { keyword, schema, data } = context;
  // The violations so far are copied whenever a reference adds to them, and each holds its path.
  if (/ref$/i.test(keyword)) return _`${2 * KEYWORD_STEPS} + (errors >> 2) + (instancePath.length >> 1)`;
  const values = keyword === "const" ? [schema] : keyword === "enum" ? (schema as Json[]) : [];
  const compared = values.filter((value) => value && typeof value === "object");
  if (compared.length > 0)
    return _`${JSON.stringify(values).length} + ${compared.length} * ${outside(context, stepsToCompare)}(${data})`;
  return KEYWORD_STEPS + (typeof schema === "object" ? Object.keys(schema ?? {}).length >> 1 : 0);
}

function stepsToCompare(data: Json): number {
  return isObject(data) ? stepsToList(Object.keys(data).length) : 0;
}

function outside({ gen }: KeywordCxt, ref: object): Name {
  return gen.scopeValue("keyword", { ref });
}

/** The pair that ajv would name: the last item that repeats another, and the nearest such. */
function lastEqualPair(items: Json[]): [number, number] | undefined {
  if (items.length < 2) return undefined;
  const places = new Map<string, number>();
  let pair: [number, number] | undefined;
  for (const [at, item] of items.entries()) {
    spendOn(item, 24);
    const text = canonical(item);
    const earlier = places.get(text);
    if (earlier !== undefined) pair = [earlier, at];
    places.set(text, at);
  }
  return pair;
}
