import fc from "fast-check";
import { expect, it } from "vitest";
import { cutBelow, deeperThan, tryParse } from "../../src/core/json.js";

const { value: values } = fc.letrec((tie) => {
  const text = fc.string({ unit: fc.constantFrom(...'[]{}"\\a') });
  return { value: fc.oneof({ maxDepth: 6 }, text, fc.array(tie("value")), fc.dictionary(text, tie("value"))) };
});

const pruned = (value, levels) => {
  if (typeof value !== "object") return value;
  if (levels === 0) return 0;
  const entries = Object.entries(value).map(([name, child]) => [name, pruned(child, levels - 1)]);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
};

it("cuts a text just as its value would be cut", () => {
  const property = fc.property(values, fc.integer({ min: 1, max: 4 }), (value, levels) => {
    expect(JSON.parse(cutBelow(JSON.stringify(value), levels))).toEqual(pruned(value, levels));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("leaves a text that is far too deep still too deep, and one that is not closed unreadable", () => {
  expect(deeperThan(tryParse(`${"[".repeat(5000)}${"]".repeat(5000)}`), 200)).toBe(true);
  expect(tryParse(`${"[".repeat(5000)}${"]".repeat(300)}`)).toBeUndefined();
});
