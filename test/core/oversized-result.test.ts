import { expect, test } from "vitest";
import { validatorOf } from "../../src/core/contract/json-schema.js";
import { World } from "../../src/core/engine/world.js";
import { traceOn, worldOf } from "../support/engine.js";

const closed = (properties) => ({ type: "object", properties, additionalProperties: false });
const unique = (items, more = {}) => ({ type: "array", uniqueItems: true, items, ...more });
const text = { type: "string" };

function delivered(schema, output, revision = 2, bytes = 20_000) {
  const contract = { tool_name: "t", input_schema: {}, output_schema: schema, responses: [{ output }] };
  const { setup } = worldOf([{ fault: "oversized_result", bytes }], [contract], {});
  return traceOn(new World({ ...setup, revision })).call("t").delivery.body;
}

test.each([
  ["words", unique(text), ["a", "a1"]],
  ["numbers", unique({ type: "integer" }), [3, 5]],
  ["UUIDs", unique({ ...text, format: "uuid" }), ["0b8f6e1c-52d4-4c5e-a1f0-9d3c7b2e4f60"]],
  [
    "rows",
    unique(closed({ kind: { enum: ["a"] }, to: { ...text, format: "email" } })),
    [{ kind: "a", to: "a@b.example" }],
  ],
  ["a few rows", unique(closed({ name: text }), { maxItems: 2 }), [{ name: "a" }, { name: "b" }]],
])("a closed schema with a list of unique %s stays valid", (_, list, value) => {
  const schema = closed({ list });
  const body = delivered(schema, { list: value });
  expect(validatorOf(schema)(JSON.parse(body))).toEqual([]);
  expect(body.length).toBeGreaterThanOrEqual(20_000);
  expect(Object.keys(JSON.parse(delivered(schema, { list: value }, 1)))).toEqual(["list", "debug"]);
});

test("a result that its schema lets grow nowhere stays as it is", () => {
  expect(delivered(closed({ list: unique({ enum: ["a", "b"] }) }), { list: ["a"] })).toBe('{"list":["a"]}');
});

test("a mebibyte of unique rows is made without comparing every pair", () => {
  const body = delivered(
    closed({ list: unique(closed({ id: { type: "integer" } })) }),
    { list: [{ id: 1 }] },
    2,
    2 ** 20,
  );
  const ids = JSON.parse(body).list.map(({ id }) => id);
  expect([body.length >= 2 ** 20, new Set(ids).size]).toEqual([true, ids.length]);
});
