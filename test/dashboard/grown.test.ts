import fc from "fast-check";
import { expect, test } from "vitest";
import { differenceOf } from "../../src/views/difference.js";
import { hasMarks } from "../../src/views/sides.js";
import { traceOn, worldOf } from "../support/engine.js";

const value = fc.jsonValue({ maxDepth: 3 }).map((made) => JSON.parse(JSON.stringify(made).replaceAll("$", "")));
const textOf = (stretches, side) =>
  stretches.flatMap((part) => (part.in === "both" || part.in === side ? part.text : [])).join("");

test("nothing of an oversized result is marked as lost, and each side is whole", () => {
  const property = fc.property(value, fc.constantFrom(600, 20_000), (output, bytes) => {
    const contracts = [{ tool_name: "t", input_schema: {}, responses: [{ output }] }];
    const { result, delivery } = traceOn(worldOf([{ fault: "oversized_result", bytes }], contracts, {})).call("t");
    const stretches = differenceOf(result.output, delivery.body);
    expect(hasMarks(stretches, "truth")).toBe(false);
    expect(JSON.parse(textOf(stretches, "truth"))).toEqual(result.output);
    expect(JSON.parse(textOf(stretches, "delivery"))).toEqual(JSON.parse(delivery.body));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("nothing of a list that lost its end is marked as invented", () => {
  const items = Array.from({ length: 1000 }, (_, id) => ({ id }));
  const stretches = differenceOf({ items }, JSON.stringify({ items: items.slice(0, 2) }));
  expect([hasMarks(stretches, "truth"), hasMarks(stretches, "delivery")]).toEqual([true, false]);
});
