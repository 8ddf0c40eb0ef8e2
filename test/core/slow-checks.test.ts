import { search } from "@jmespath-community/jmespath";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { asOneCall } from "../../src/core/contract/budget.js";
import { compileExpression } from "../../src/core/contract/expression.js";
import { validatorOf, violationOf } from "../../src/core/contract/json-schema.js";
import { withoutUnknownFields } from "../../src/core/contract/unknown-fields.js";
import { matchRoute } from "../../src/core/engine/routes.js";
import { rerun } from "../../src/core/replay/rerun.js";
import { contractsOf, LARGE, orders, SLOW } from "../bench/endurance/slow-checks.mjs";
import { traceOn, worldOf } from "../support/engine.js";

const RUNS = { seed: 21, numRuns: 300 * Number(process.env.FUZZ_FACTOR ?? 1) };

describe("a check that would be slow", () => {
  const world = worldOf([], contractsOf(SLOW), {});

  it.each(Object.entries(SLOW))("is answered, or refused with no effect: %s", (tool, { input, status = 500 }) => {
    const { call, engine } = traceOn(world);
    const { delivery, sandbox_error } = call(tool, input);
    expect([delivery.status, sandbox_error]).toEqual([status, status === 500 ? "check_too_slow" : undefined]);
    expect(engine.state).toEqual({ notes: [] });
  });

  it("is not one of a reply against choices that lead back to themselves", () => {
    const branch = () => ({ properties: { inner: { $ref: "#" } } });
    const nested = (depth, last) => (depth === 0 ? last : { inner: nested(depth - 1, last) });
    expect(withoutUnknownFields(nested(60, { extra: 1 }), { anyOf: [branch(), branch()] })).toEqual({
      known: nested(60, {}),
      unknown: [`${"/inner".repeat(60)}/extra`],
    });
  });

  it("is not the match of a path with many arguments in one segment", () => {
    const http = { method: "GET", path: "/files/{a}-{b}-{c}-{d}-{e}.json" };
    const input_schema = { properties: { a: {}, b: {}, c: {}, d: {}, e: {} } };
    const routes = worldOf([], [{ tool_name: "file", input_schema, http }], {});
    expect(matchRoute(routes, "GET", `/files/${"-".repeat(2000)}`)).toBeUndefined();
    const { pathValues } = matchRoute(routes, "GET", "/files/-1-2-3-4-5-6.json.json");
    expect(pathValues).toEqual({ a: "-1", b: "2", c: "3", d: "4", e: "5-6.json" });
  });

  const squares = (times) => {
    const responses = [...Array(times).fill({ when: "input.n[?$.input.n[?@ < `0`]]", output: 1 }), { output: 0 }];
    return worldOf([], [{ tool_name: "square", input_schema: {}, responses }], {});
  };
  const numbers = (count) => ({ n: Array.from({ length: count }, (_, at) => at) });
  const again = (world, call) => rerun(traceOn(world).engine, call);

  it("may be many quick ones, which share the call's steps, and is then refused alike in a replay", () => {
    expect(traceOn(squares(1)).call("square", numbers(200)).result.output).toBe(0);
    const refused = traceOn(squares(50)).call("square", numbers(200));
    expect([refused.sandbox_error, again(squares(50), refused)]).toEqual(["check_too_slow", refused]);
  });

  it("replays where a release without these limits has recorded its end", () => {
    const call = () => traceOn(squares(1)).call("square", numbers(1000));
    const recorded = asOneCall(call, "ended");
    expect([call().sandbox_error, recorded.result.output]).toEqual(["check_too_slow", 0]);
    expect(again(squares(1), recorded)).toEqual(recorded);
  });

  it("has more steps where it has more data to read", () => {
    const { filter_by_time, sorted } = LARGE;
    const { call } = traceOn(worldOf([], contractsOf({ filter_by_time, sorted }), { orders: orders(30_000) }));
    expect([call("filter_by_time").result.output, call("sorted").result.output.length]).toEqual([0, 10]);
  });
});

const word = fc.string({ unit: fc.constantFrom(..."ab \n\x85-]é😀\uffff", "\ud83d"), maxLength: 4 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, false, 0, 1, 10, 2, "", "a", "1"),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom("a", "b", "c"), tie("value"), { noNullPrototype: true }),
  ),
}));

describe("what was rewritten to count its steps", () => {
  it("gives what the JMESPath library gives, errors too", () => {
    const sources = [
      ..."x == y;x != y;x && y;x || y;!(x);x ? y : s;x.*;x.*.a;x[];x[1:];x[?a];x[?a == $.input.y].b;x[?`1` == a && b]".split(
        ";",
      ),
      ..."length(x);length(s);s[::-1];trim(s);trim(s, t);trim_left(s, t);trim_right(s);trim_right(s, t);trim(x)".split(
        ";",
      ),
      ..."sort(x);sort(words);sort(rows[].n);sort_by(rows, &s);sort_by(rows, &n);sort_by(x, &@);sort_by(x, &a)".split(
        ";",
      ),
      ..."replace(s, t, s);replace(s, t, 'b', `2`);replace(x, y, s);split(s, t);join(s, x);zip(x, y);pad_left(s, x)".split(
        ";",
      ),
    ].map((source) => `input | ${source}`);
    const compiled = sources.map((source) => compileExpression(source));
    const outcome = (run) => {
      try {
        return JSON.stringify(run());
      } catch (error) {
        return error.message.replace(/^The expression .* failed: /, "");
      }
    };
    const rows = fc.array(fc.record({ s: word, n: fc.nat(11), mark: fc.nat() }), { maxLength: 80, size: "max" });
    const inputs = fc.record({ x: value, y: value, s: word, t: word, words: fc.array(word), rows });
    const agrees = (input) => {
      for (const [at, source] of sources.entries())
        expect(
          outcome(() => compiled[at]({ input })),
          source,
        ).toBe(outcome(() => search({ input }, source)));
    };
    fc.assert(fc.property(inputs, agrees), RUNS);
  });

  it("finds the violations that ajv finds", () => {
    const ajv = new Ajv2020({ strict: false, allErrors: true });
    const many = [null, true, "a", ...Array(20).keys()];
    const schemas = [
      { uniqueItems: true },
      { uniqueItems: true, items: { type: ["number", "string"] } },
      { uniqueItems: true, items: { type: "object" }, maxItems: 2 },
      { not: { uniqueItems: true } },
      { items: { enum: many }, anyOf: [{ enum: many }, { const: [] }, { enum: [{ a: 1 }, [0]] }] },
    ];
    const pairs = schemas.map((schema) => [validatorOf(schema), ajv.compile(schema)]);
    const agrees = (data) => {
      for (const [ours, theirs] of pairs)
        expect(ours(data)).toEqual(theirs(data) ? [] : theirs.errors.map(violationOf));
    };
    fc.assert(fc.property(fc.oneof(value, fc.array(value)), agrees), RUNS);
  });
});
