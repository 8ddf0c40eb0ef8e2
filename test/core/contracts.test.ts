import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileExpression } from "../../src/core/contract/expression.js";
import { compileTemplate, literalTemplate, templateSchema } from "../../src/core/contract/template.js";
import { parseTime } from "../../src/core/time.js";
import { traceOn, worldOf } from "../support/engine.js";

const tool = (tool_name, rest) => ({ tool_name, input_schema: { type: "object" }, ...rest });
const only = (rest, state = {}) => traceOn(worldOf([], [tool("it", rest)], state));

describe("templates", () => {
  const scope = { input: { n: 2, list: [1], text: "${now}" }, state: {}, id: "x", now: "2026-01-05T09:00:00Z" };

  it.each([
    ["${input.n}", 2],
    ["n=${input.n}, ${input.list}, [${input.absent}]", "n=2, [1], []"],
    ["${ {a: {b: input.n}} }", { a: { b: 2 } }],
    ["${'}'}", "}"],
    ["\\${input.n} costs $${input.n}", "${input.n} costs $2"],
    ["${input.constructor}", null],
    ["${let $none = `0` in let $n = input.n in [$none, map(&[@, $n], input.list)]}", [0, [[1, 2]]]],
    ["${input.text}", "${now}"],
    ["${iso_time(epoch(now) + `60`)}", "2026-01-05T09:01:00Z"],
    ["${[max(['a', 'B']), min(['a', 'B']), max(`[]`), max(`[2, 10]`)]}", ["a", "B", null, 10]],
  ])("%s gives %j", (template, expected) => {
    expect(compileTemplate(template)(scope)).toEqual(expected);
  });

  it("any data can be written as a template of itself", () => {
    const text = fc.string({ unit: fc.constantFrom("$", "{", "}", "\\", "a", "${", "{{input.a}}") });
    fc.assert(
      fc.property(text, (data) => compileTemplate(templateSchema.parse(literalTemplate(data)))(scope) === data),
      { seed: 1, numRuns: 2000 },
    );
  });

  it.each([
    ["state.orders[?id == input.id]", "$.input"],
    ["state.orders[].{asked: input.id}", "$.input"],
    ["sort_by(state.orders, &now)", "$.now"],
    ["input.start < now", "epoch("],
    ["input.kind == gold", "single quotes"],
    ["input.cents > 5", "backticks"],
    ["lenght(input)", '"length"'],
  ])("%s is refused, with a hint of %s", (source, hint) => {
    expect(() => compileExpression(source)).toThrow(hint);
  });

  it("lets a row have an id and a state of its own", () => {
    const rows = [{ id: 1, state: "open", input: "x" }];
    const pick = compileExpression("state.rows[?state == 'open' && id == $.input.n].input");
    expect(pick({ ...scope, input: { n: 1 }, state: { rows } })).toEqual(["x"]);
  });
});

describe("responses", () => {
  it("answers ok where there is neither a response nor a schema", () => {
    expect(only({}).call("it").result).toEqual({ status: 200, output: { ok: true } });
  });

  it("inserts, updates and deletes, and the output sees the state after", () => {
    const effects = [
      { insert: "fresh", value: "${input}" },
      { update: "rows", where: { kind: "a" }, set: { seen: "${now}" } },
      { delete: "rows", where: { kind: "b" } },
      { delete: "notes", where: "${input.note}" },
      { update: "settings", set: "${input}" },
    ];
    const start = {
      rows: [{ kind: "b" }, { kind: "a" }, { kind: "b" }, "plain"],
      notes: ["x", "y"],
      settings: { theme: "dark" },
    };
    const frozen = structuredClone(start);
    const { output } = only({ responses: [{ effects, output: "${state}" }] }, start).call("it", { note: "x" }).result;
    expect(output).toEqual({
      fresh: [{ note: "x" }],
      rows: [{ kind: "a", seen: "2026-01-05T09:00:00Z" }, "plain"],
      notes: ["y"],
      settings: { theme: "dark", note: "x" },
    });
    expect(start).toEqual(frozen);
  });

  it("keeps a result as it was while the state goes on changing", () => {
    const { call } = only({ responses: [{ effects: { insert: "rows", value: 1 }, output: "${state.rows}" }] });
    const first = call("it");
    call("it");
    expect(first.result.output).toEqual([1]);
  });

  it("an output that breaks its schema is the sandbox's error, and leaves no effect", () => {
    const { call, engine } = only({
      output_schema: { type: "object", properties: { n: { type: "integer" } } },
      responses: [{ effects: [{ insert: "rows", value: 1 }], output: { n: "${input.n}" } }],
    });
    const broken = call("it", { n: "x" });
    expect(broken).toMatchObject({ sandbox_error: "bad_output", faults: [], changes: [], result: null });
    expect(broken.delivery).toMatchObject({ status: 500, headers: { "x-toolquake-error": "bad_output" } });
    expect(engine.state).toEqual({ rows: [] });
  });

  it("keeps a __proto__ key as data", () => {
    const { call, engine } = only(
      { responses: [{ effects: { update: "settings", set: "${input}" }, output: "${input}" }] },
      { settings: {} },
    );
    const text = '{"__proto__":{"polluted":true}}';
    expect(call("it", JSON.parse(text)).delivery.body).toBe(text);
    expect(JSON.stringify(engine.state.settings)).toBe(text);
    expect({}.polluted).toBeUndefined();
  });

  it.each([
    [
      { $schema: "http://json-schema.org/draft-07/schema#", properties: { a: { items: [{ type: "string" }] } } },
      { a: ["x"] },
      { a: [1] },
    ],
    [{ properties: { a: { prefixItems: [{ type: "string" }] } } }, { a: ["x"] }, { a: [1] }],
    [{ properties: { a: { multipleOf: 0.01 } } }, { a: 19.99 }, { a: 19.999 }],
    [{ properties: { a: { type: "string", pattern: "^[\\w\\_]+$" } } }, { a: "a_b" }, { a: "a b" }],
    [{ properties: { a: { type: "string", format: "email" } } }, { a: "a@example.com" }, { a: "a" }],
    [{ required: ["constructor"] }, { constructor: 1 }, {}],
  ])("validates by %j", (input_schema, good, bad) => {
    const { call } = only({ input_schema });
    expect([call("it", good).delivery.status, call("it", bad).delivery.status]).toEqual([200, 422]);
  });
});

describe("times", () => {
  it.each([
    "2026-03-02T09:00:00Z",
    "2026-03-02 09:00",
    "2026/3/2 9:00",
    "2026-03-02t17:00:00+08:00",
    "2026-03-02 04:00:00 -0500",
    "2026-03-02 09:00:00 UTC",
  ])("reads %s", (text) => expect(parseTime(text)).toBe(Date.UTC(2026, 2, 2, 9)));

  it.each(["02/03/2026", "2026-02-30", "2026-03-02T25:00", "tomorrow"])("refuses %s", (text) =>
    expect(parseTime(text)).toBeUndefined(),
  );
});
