import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generateOutput } from "../../src/core/contract/generate.js";
import { validatorOf } from "../../src/core/contract/json-schema.js";

const clockMs = Date.parse("2026-01-05T09:00:00Z");
const generate = (schema, occasion = {}, validate = validatorOf(schema)) =>
  generateOutput(schema, validate, { seed: "s", tool: "t", input: {}, clockMs, ...occasion });
const object = (properties, more = {}) => ({ type: "object", required: Object.keys(properties), properties, ...more });
const text = { type: "string" };
const FORMATS = `date time date-time iso-time iso-date-time duration uri uri-reference uri-template url email hostname
  ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer byte binary password`.split(/\s+/);

const AWKWARD = {
  "every format": object(Object.fromEntries(FORMATS.map((format) => [format, { type: "string", format }]))),
  "a pattern with a length": { type: "string", pattern: "^[A-Z]{2}-\\d+$", minLength: 6, maxLength: 8 },
  "a narrow range": { type: "number", exclusiveMinimum: 0.001, exclusiveMaximum: 0.002 },
  "a negative multiple": { type: "integer", maximum: -1000, multipleOf: 7 },
  "two multiples": { allOf: [{ type: "integer", multipleOf: 0.3 }, { multipleOf: 4 }] },
  "unique items that use up an enum": { type: "array", uniqueItems: true, minItems: 4, items: { enum: [1, 2, 3, 4] } },
  "many unique strings": { type: "array", uniqueItems: true, minItems: 300, items: text },
  "a draft-07 tuple": { type: "array", items: [{ type: "number" }, text], additionalItems: false },
  "a tuple": { type: "array", prefixItems: [{ const: 1 }, { type: "null" }], items: false, minItems: 2 },
  contains: { type: "array", items: { type: "integer" }, contains: { minimum: 5000 }, minContains: 3 },
  "overlapping oneOf": { oneOf: [{ properties: { purrs: { type: "boolean" } } }, { properties: { breed: text } }] },
  "one of two fields": { properties: { a: text, b: text }, oneOf: [{ required: ["a"] }, { required: ["b"] }] },
  "a map": {
    patternProperties: { "^x-[a-z]{3}$": { type: "integer" } },
    additionalProperties: false,
    minProperties: 3,
  },
  "named keys": { additionalProperties: text, propertyNames: { enum: ["en", "de"] }, minProperties: 2 },
  "few fields": { properties: { a: text, b: text, c: text }, required: ["c"], maxProperties: 1 },
  not: object({ kind: { enum: ["a", "b", "c"], not: { enum: ["a", "b"] } } }),
  "a condition": object(
    { paid: { type: "boolean" } },
    JSON.parse(
      '{"if": {"properties": {"paid": {"const": true}}}, "then": {"required": ["receipt"]}, "else": {"required": ["due"]}}',
    ),
  ),
  "dependent fields": object({ card: text }, { dependentRequired: { card: ["address"] } }),
  "a wrong example": object({ age: { type: "integer", examples: ["old"] } }),
  "an impossible optional field": { properties: { a: { allOf: [text, { type: "integer" }] }, b: false } },
  "a linked list": object({ next: { anyOf: [{ $ref: "#" }, { type: "null" }] } }),
  "a tree": object({ left: { type: "array", items: { $ref: "#" } }, right: { type: "array", items: { $ref: "#" } } }),
  "a field called __proto__": JSON.parse('{"required": ["__proto__"], "properties": {"__proto__": {"const": 1}}}'),
};

describe("generated output", () => {
  test.each(Object.entries(AWKWARD))("is valid for %s", (_, schema) => {
    const validate = validatorOf(schema);
    for (let seed = 0; seed < 20; seed++) expect(validate(generate(schema, { seed: `${seed}` }, validate))).toEqual([]);
  });

  test("is valid for any nesting of satisfiable schemas", () => {
    const range = fc.tuple(fc.integer({ min: -5000, max: 5000 }), fc.nat(40));
    const { schema } = fc.letrec((tie) => ({
      schema: fc.oneof(
        { maxDepth: 3 },
        range.map(([minimum, span]) => ({ type: "integer", minimum, maximum: minimum + span })),
        range.map(([least, span]) => ({ type: "number", exclusiveMinimum: least, maximum: least + (span + 1) / 1000 })),
        fc
          .tuple(fc.nat(60), fc.nat(5))
          .map(([minLength, span]) => ({ ...text, minLength, maxLength: minLength + span })),
        fc.tuple(tie("schema"), fc.nat(4)).map(([items, minItems]) => ({ type: "array", items, minItems })),
        fc.array(tie("schema"), { minLength: 1, maxLength: 3 }).map((anyOf) => ({ anyOf })),
        fc.dictionary(fc.constantFrom("id", "url", "a/b", "price", ""), tie("schema")).map((fields) => object(fields)),
      ),
    }));
    const holds = (one, seed) => validatorOf(one)(generate(one, { seed })).length === 0;
    fc.assert(fc.property(schema, fc.string(), holds), { seed: 1, numRuns: 150 });
  });

  const order = object({
    id: { type: "integer" },
    email: text,
    created_at: text,
    price: { type: "number" },
    has_more: { type: "boolean" },
    note: { type: ["null", "string"] },
    links: { type: "array", items: { type: "string", format: "uri" } },
  });

  test("reads like a real reply, and is frozen for a seed in any time zone", () => {
    const before = process.env.TZ;
    const outputs = ["UTC", "Pacific/Kiritimati", "America/St_Johns"].map((zone) => {
      process.env.TZ = zone;
      return generate(order);
    });
    if (before === undefined) delete process.env.TZ;
    else process.env.TZ = before;
    expect(outputs).toEqual(Array(3).fill(outputs[0]));
    expect(outputs[0]).toMatchInlineSnapshot(`
      {
        "created_at": "2025-12-16T06:45:00Z",
        "email": "greta.okafor@example.com",
        "has_more": false,
        "id": 7200,
        "links": [
          "https://example.com/central-plan-217",
          "https://example.com/central-guide-461",
        ],
        "note": "The quarterly report is ready to use.",
        "price": 313.98,
      }
    `);
  });

  test("follows the seed and the arguments, but not their order", () => {
    expect(generate(order, { input: { a: 1, b: 2 } })).toEqual(generate(order, { input: { b: 2, a: 1 } }));
    expect(generate(order, { input: { a: 1 } })).not.toEqual(generate(order, { input: { a: 2 } }));
    expect(generate(order, { seed: "other" })).not.toEqual(generate(order));
  });

  test("repeats the arguments that fit", () => {
    const input = { orderId: 7, email: "a@b.c", price: "free" };
    expect(generate(order, { tool: "getOrderById", input })).toMatchObject({
      id: 7,
      email: "a@b.c",
      price: expect.any(Number),
    });
    expect(generate(order, { tool: "create_refund", input }).id).not.toBe(7);
  });

  const page = (fields, required = Object.keys(fields)) => ({
    properties: { data: { const: [1] }, ...fields },
    required,
  });
  const nullable = { type: ["string", "null"] };

  test.each([
    [
      page({ next_cursor: nullable, has_more: { type: "boolean", examples: [true] } }),
      { next_cursor: null, has_more: false },
    ],
    [page({ nextPageToken: text }, []), {}],
    [page({ NextToken: text }), { NextToken: "" }],
    [page({ next_page: { type: "integer" }, total_pages: { type: "integer" } }), { next_page: 0, total_pages: 1 }],
    [page({ "@odata.nextLink": { ...text, format: "uri" }, cursor: text }, []), {}],
    [page({ _links: { properties: { next: object({ href: text }) } } }), { _links: {} }],
    [page({ links: { const: [{ rel: "next" }], not: { const: [] } } }), { links: [{ rel: "next" }] }],
    [page({ links: { type: "array", items: object({ rel: { const: "next" } }) } }), { links: [] }],
    [page({ response_metadata: object({ next_cursor: { ...text, minLength: 1 } }) }, []), {}],
    [page({ paging: object({ after: nullable }) }), { paging: { after: null } }],
    [page({ offset: text, bookmark: text, next_cursor_str: text, continuationUri: text, previous: text }, []), {}],
    [
      page({ offset: { type: "integer", examples: [40] }, total: { type: "integer", examples: [247] } }),
      { offset: 0, total: 1 },
    ],
  ])("reads as the last page: %j", (schema, ending) => {
    expect(generate(schema, { input: { cursor: "abc" } })).toEqual({ data: [1], ...ending });
  });

  test("keeps what only sounds like a next page, and all of it in an older setup", () => {
    const others = object({
      next_billing_date: text,
      nextSyncToken: text,
      next_action: text,
      cursor: text,
      after: text,
    });
    expect(generate(others)).toEqual(generate(others, { revision: 1 }));
    const older = {
      ...page({ next_cursor: nullable, pin: { $ref: "#/$defs/pin" } }, []),
      $defs: { pin: { writeOnly: true } },
    };
    expect(generate(older)).toEqual({ data: [1], next_cursor: null });
    expect(generate(older, { revision: 1 })).toEqual({
      data: [1],
      next_cursor: expect.stringMatching(/^\w{8}$/),
      pin: expect.any(String),
    });
  });

  const doubling = (leaf, keyword) => {
    const level = (at) => ({ $ref: `#/$defs/${at}` });
    const $defs = Array.from({ length: 30 }, (_, at) => [at, object({ a: level(at + 1), b: level(at + 1) }, keyword)]);
    return { ...level(0), $defs: { ...Object.fromEntries($defs), 30: leaf } };
  };

  test.each([
    ["a million items", { type: "array", minItems: 1_000_000 }, /too large/],
    ["a billion characters", { type: "string", minLength: 1e9 }, /minLength is over the limit/],
    ["a billion fields", { type: "object", minProperties: 1e9 }, /too large/],
    ["many long texts", { type: "array", minItems: 9000, items: { ...text, minLength: 900_000 } }, /too large/],
    ["a pattern that multiplies", { type: "string", pattern: "((a{999}){999}){999}" }, /too much text/],
    ["references that double", doubling(text), /too large/],
    ["a field that requires itself", object({ self: { $ref: "#" } }), /nested over 40 deep/],
  ])("is refused, with the cause, for %s", (_, schema, cause) => {
    expect(() => generate(schema)).toThrow(cause);
  });

  test("leaves out what is huge but optional", () => {
    expect(generate({ properties: { all: { type: "array", minItems: 1e6 }, n: { const: 1 } } })).toEqual({ n: 1 });
    const { $ref, $defs } = doubling(text);
    expect(generate({ properties: { all: { $ref }, n: { const: 1 } }, $defs })).toEqual({ n: 1 });
    expect(JSON.stringify(generate(doubling(text, { required: [] }))).length).toBeLessThan(10_000);
  });
});
