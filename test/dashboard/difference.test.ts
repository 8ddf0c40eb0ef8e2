import fc from "fast-check";
import { expect, test } from "vitest";
import { labelsOf } from "../../src/statistics/calibration/reviews.js";
import { abridged, differenceOf } from "../../src/views/difference.js";

const textOf = (stretches, side) =>
  stretches.flatMap((part) => (part.in === "both" || part.in === side ? part.text : [])).join("");
const only = (stretches, side) => stretches.flatMap((part) => (part.in === side ? part.text.trim() : []));

test("each side of a difference is whole, and only equal values show none", () => {
  const value = fc
    .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
    .map((made) => JSON.parse(JSON.stringify(made)));
  const property = fc.property(value, value, fc.boolean(), (truth, other, same) => {
    const body = JSON.stringify(same ? truth : other);
    const stretches = differenceOf(truth, body);
    expect(JSON.stringify(JSON.parse(textOf(stretches, "truth")))).toBe(JSON.stringify(truth));
    expect(JSON.stringify(JSON.parse(textOf(stretches, "delivery")))).toBe(body);
    expect(stretches.every((part) => part.in === "both")).toBe(body === JSON.stringify(truth));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a difference marks the field, the lost end or the whole", () => {
  const truth = { id: 7, name: "tea" };
  const retyped = differenceOf(truth, '{"id":"7","name":"tea"}');
  expect([only(retyped, "truth"), only(retyped, "delivery")]).toEqual([['"id": 7,'], ['"id": "7",']]);
  expect(only(differenceOf(truth, '{"id":7,"na'), "truth")).toEqual(['me":"tea"}']);
  expect(differenceOf(truth, "<html>").map((part) => part.in)).toEqual(["truth", "delivery"]);
  expect(differenceOf(truth, null).map((part) => part.in)).toEqual(["truth"]);
});

test("a difference at the end of a long reply is still shown", () => {
  const items = Array.from({ length: 5000 }, (_, index) => `item ${index}`);
  const shown = differenceOf({ items, total: 1 }, JSON.stringify({ items, total: 2 }))
    .map(abridged)
    .join("");
  expect(shown).toContain('"total": 2');
  expect(shown.length).toBeLessThan(3000);
});

test("a pass is a label only once no doubt about that check is left, and the newest review counts", () => {
  const checks = ["a", "b"].map((expected) => ({ check_id: "rule", expected, status: "INCONCLUSIVE" }));
  const labels = (...given) => {
    const { expected, expected_verdict } = labelsOf(
      checks,
      given.map(([expected, status]) => ({ check_id: "rule", expected, status })),
    );
    return [expected.rule, expected_verdict];
  };
  expect(labels(["a", "PASS"])).toEqual([undefined, undefined]);
  expect(labels(["a", "FAIL"])).toEqual(["FAIL", "FAIL"]);
  expect(labels(["a", "FAIL"], ["b", "PASS"], ["a", "PASS"])).toEqual(["PASS", "PASS"]);
});
