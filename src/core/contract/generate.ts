import { type GenerateOptions, generateSync, type JsonSchema } from "json-schema-faker";
import { between, keyed, stream } from "../draws.js";
import { messageOf, SandboxError } from "../errors.js";
import { atPointer, canonical, fieldOf, isObject, type Json, type JsonObject } from "../json.js";
import { listViolations, type Validator } from "./json-schema.js";
import { plausible } from "./plausible.js";

interface Occasion {
  seed: string;
  tool: string;
  input: Json;
  clockMs: number;
}

/** The generator is sometimes wrong, so each try asks for less than the one before. */
const TRIES: { echo?: true; believable?: true; options: GenerateOptions }[] = [
  { echo: true, believable: true, options: { alwaysFakeOptionals: true } },
  { believable: true, options: { alwaysFakeOptionals: true } },
  { believable: true, options: { optionalsProbability: 0.5 } },
  ...Array(4).fill({ believable: true, options: { optionalsProbability: 0 } }),
  ...Array(12).fill({ options: { optionalsProbability: 0.2, useExamplesValue: false } }),
];

/** A valid value of the schema, the same for the same seed, tool and arguments. */
export function generateOutput(schema: JsonObject, validate: Validator, occasion: Occasion): Json {
  const { seed, tool, input, clockMs } = occasion;
  const random = stream(keyed(seed, "output", tool, canonical(input)));
  const prepared = withFullLists(schema) as JsonSchema;
  let trouble = "";
  for (const { echo, believable, options } of TRIES) {
    const improve = (value: unknown, part: JsonSchema, path: string): unknown => {
      const field = path.split("/").findLast((step) => !/^\d*$/.test(step)) ?? "";
      // A reply about one thing repeats what was asked for: `order_id` in gives the same `order_id` out.
      const asked = echo && path === `/${field}` ? fieldOf(input, field) : undefined;
      if (asked !== undefined && typeof asked === typeof value) return asked;
      return isObject(part) ? plausible(value as Json, part, field, random, clockMs) : value;
    };
    try {
      const generated = generateSync(prepared, {
        seed: between(random, 1, 2 ** 31 - 1),
        useExamplesValue: true,
        refDepthMax: 2,
        refResolver: (ref) => atPointer(prepared as Json, decodeURIComponent(ref)) as JsonSchema,
        outputTransform: believable && improve,
        ...options,
      });
      const output: Json = JSON.parse(JSON.stringify(generated ?? null));
      trouble = listViolations(validate(output));
      if (!trouble) return output;
    } catch (error) {
      trouble = messageOf(error);
    }
  }
  throw new SandboxError("no_output", `No valid output could be made up for ${tool} (${trouble}). Give it responses.`);
}

/** An empty list is valid, but tells an agent nothing. Only outer lists are filled, or nesting would multiply them. */
function withFullLists(schema: Json): Json {
  if (!isObject(schema)) return schema;
  if (schema.type === "array") return { minItems: Math.min(2, Number(schema.maxItems ?? 2)), ...schema };
  if (!isObject(schema.properties)) return schema;
  const properties = Object.entries(schema.properties).map(([name, field]) => [name, withFullLists(field)]);
  return { ...schema, properties: Object.fromEntries(properties) };
}
