import fc from "fast-check";
import { expect, it } from "vitest";
import { compile } from "../../src/core/contract/json-schema.js";
import { schemaViolations } from "../../src/core/contract/schema-mistakes.js";

const refs = ["#/$defs/a", "#/$defs/b", "#/$defs/none", "#/definitions/a", "#/properties/p", "#", "other.json"];
const part = fc.oneof(
  fc.constantFrom(...refs).map(($ref) => ({ $ref })),
  fc.constantFrom(...refs).map(($ref) => ({ items: { $ref } })),
  fc.constantFrom("^a+$", "[\\w\\_]", "(", '"pattern":"').map((pattern) => ({ pattern })),
  fc.constantFrom({ type: "string" }, { type: "string" }, { nullable: true }, { enum: [] }, { minLength: "x" }),
);
const schemas = fc.record(
  {
    $schema: fc.constant("http://json-schema.org/draft-07/schema#"),
    properties: fc.record({ p: part, q: fc.constant({ pattern: "a" }) }),
    $defs: fc.record({ a: part, b: part }),
    definitions: fc.record({ a: part }),
  },
  { requiredKeys: ["properties"] },
);

it("lets no schema with references or patterns through that does not compile", () => {
  const outcomes = fc.sample(schemas, { seed: 1, numRuns: 600 }).map((schema) => {
    if (schemaViolations(schema).length > 0) return "refused";
    expect(() => compile(schema, false), JSON.stringify(schema)).not.toThrow();
    return "taken";
  });
  expect(new Set(outcomes)).toEqual(new Set(["refused", "taken"]));
});
