// YAML as people type it: read as it was meant, or with a warning.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { loadScenarios } from "../../src/config/scenarios.js";
import { loadSetup } from "../../src/config/setup.js";
import { parseSources } from "../../src/config/source.js";
import { withWarnings } from "../../src/config/warnings.js";
import { readableYaml } from "../../src/config/yaml-text.js";
import { anyJson } from "../../src/core/fields.js";
import { checkSettingsSchema } from "../../src/scenario/check-settings.js";
import { imported } from "../importers/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { serve } from "../support/serve.js";
import { attempt } from "../support/shell.js";

const CONTRACT = "tool_name: book\ninput_schema: {type: object}\n";
const SCENARIO = "test_id: a\ncontracts: ../contracts\nuser_input: Book it\n";
const [STATE, TOOL, PROFILE, TASK] = ["contracts/state", "contracts/book", "fault-profiles/p", "scenarios/s"].map(
  (name) => `${name}.yaml`,
);

const project = (files) => folder({ [TOOL]: CONTRACT, [PROFILE]: "rules: []", [TASK]: SCENARIO, ...files });
const linesOf = (text) => text.split("\n").filter(Boolean);

/** What `check` warns of, and the values that the files load as. */
async function loaded(files) {
  const cwd = project(files);
  const { code, stderr, json } = await toolquake(["check", "--json"], { cwd });
  const { warnings, errors } = json();
  expect([code, errors, linesOf(stderr)]).toEqual([0, [], warnings.map((line) => `warning: ${line}`)]);
  const load = () => ({
    ...loadSetup({ contracts: [join(cwd, "contracts")], profile: [join(cwd, PROFILE)] }).setup,
    scenario: loadScenarios([join(cwd, TASK)])[0].scenario,
  });
  return { warnings, ...(await withWarnings(() => {}, load)) };
}

async function warningsOf(work) {
  const warnings = [];
  await withWarnings((line) => warnings.push(line), work);
  return warnings;
}

describe("data that has two readings keeps YAML's, with one warning", () => {
  it.each([
    ["order #1234", "order", '1:4: "#1234" is read as a comment, so the value is only "order". Put the whole value in'],
    ["order   #1234", "order", '"#1234" is read as a comment'],
    ["order # 1234", "order", '"# 1234" is read as a comment'],
    ["post in #general today", "post in", '"#general today" is read as a comment'],
    ["press #", "press", '"#" is read as a comment'],
    ["say 'no # of it'", "say 'no", "is read as a comment"],
    ["12 #4B", 12, '"#4B" is read as a comment'],
    ["#general", null, '"#general" is read as a comment, so the value is empty'],
    [
      "{text: Sorry, try later}",
      { text: "Sorry", "try later": null },
      '1:18: the comma ends the value of "text", and "try later" is read as a key with no value. Put text',
    ],
    ["{text: a, b, c}", { text: "a", b: null, c: null }, '"b" is read as a key'],
    ["{cents: 1,500}", { cents: 1, 500: null }, "Write a number without commas"],
    ["{b:1}", { "b:1": null }, "Put a space after the colon"],
    ["{name}", { name: null }, "put text that holds { } in quotes"],
    ["no", "no", '1:4: no is read as text. Write false, or "no" in quotes if it is text'],
    ["[Yes]", ["Yes"], "Write true"],
    ["OFF", "OFF", "Write false"],
    ["1_000", "1_000", "Write 1000"],
    [
      "+14155550100",
      14155550100,
      '1:4: +14155550100 is read as the number 14155550100. Write "+14155550100" in quotes',
    ],
    ["1.10", 1.1, 'Write "1.10" in quotes if it is text, or else 1.1'],
    ["0x1F", 31, "the number 31"],
    ["1e3", 1000, "the number 1000"],
    ["0o7", 7, "the number 7"],
    ["-007", -7, "the number -7"],
  ])("%s", async (typed, a, warning) => {
    const { initial_state, warnings } = await loaded({ [STATE]: `a: ${typed}\n` });
    expect([initial_state, warnings]).toEqual([{ a }, [expect.stringContaining(warning)]]);
  });
});

describe("what has one reading gets it, silently", () => {
  it.each([
    ["ms: 300  # slow", { ms: 300 }],
    ["ms: 300 #slow", { ms: 300 }],
    ["a: text # 3 of them, and #4", { a: "text" }],
    ["a: text  #note", { a: "text" }],
    ["a: it's here # it's a note", { a: "it's here" }],
    ['a: "order #1" #note', { a: "order #1" }],
    ["a: # nothing yet", { a: null }],
    ["a: #note\n  b: C#", { a: { b: "C#" } }],
    ["a: |\n  order #1", { a: "order #1\n" }],
    ["a: {b: , c: null}", { a: { b: null, c: null } }],
    ['a: ["no", !!str no, y, .5, 1e-6, 12:30, 1.10.2]', { a: ["no", "no", "y", 0.5, 1e-6, "12:30", "1.10.2"] }],
    ["a: {price: 19.90, totalCost: 10.0}", { a: { price: 19.9, totalCost: 10 } }],
    ["{1.10: a, +1415: b, 007: c, no: d, null: e}", { "1.10": "a", "+1415": "b", "007": "c", no: "d", null: "e" }],
    ['{"a": 1.10, "b": 1e3}', { a: 1.1, b: 1000 }],
    ["a: {type: null}", { a: { type: null } }],
  ])("data: %s", async (typed, state) => {
    const { initial_state, warnings } = await loaded({ [STATE]: `${typed}\n` });
    expect([initial_state, warnings]).toEqual([state, []]);
  });

  it.each([
    [
      "{type: string, enum: [1.0, 1.10, no, true, 007]}",
      { type: "string", enum: ["1.0", "1.10", "no", "true", "007"] },
    ],
    ["{type: string, const: +1415, default: 0x1F}", { type: "string", const: "+1415", default: "0x1F" }],
    ["{type: [string, null], enum: [1e3, null]}", { type: ["string", "null"], enum: ["1e3", null] }],
    ["{type: null}", { type: "null" }],
    ["{type: boolean, default: no, readOnly: yes}", { type: "boolean", default: false, readOnly: true }],
    ["{type: number, enum: [1.0], minimum: 0.0}", { type: "number", enum: [1], minimum: 0 }],
    ["{type: [string, integer], default: 5}", { type: ["string", "integer"], default: 5 }],
    ["{anyOf: [{type: string}, {const: 5}], default: 5}", { anyOf: [{ type: "string" }, { const: 5 }], default: 5 }],
    ["{$ref: '#/$defs/text', default: 1.10}", { $ref: "#/$defs/text", default: "1.10" }],
    [
      "{type: array, items: {type: string}, examples: [[1.10]]}",
      { type: "array", items: { type: "string" }, examples: [["1.10"]] },
    ],
    ["{required: [404, no], additionalProperties: no}", { required: ["404", "no"], additionalProperties: false }],
  ])("a schema: %s", async (typed, schema) => {
    const text = `tool_name: book\ninput_schema:\n  $defs: {text: {type: string}}\n  properties:\n    default: ${typed}\n`;
    const { contracts, warnings } = await loaded({ [TOOL]: text });
    expect([contracts[0].input_schema.properties.default, warnings]).toEqual([schema, []]);
  });

  it("a profile's short form", async () => {
    const typed = await loaded({ [PROFILE]: 'book: {html_error: yes, text_error: "0.5", truncated_json: Off}' });
    const shares = typed.rules.map(({ fault, probability }) => [fault, probability]);
    expect([Object.fromEntries(shares), typed.warnings]).toEqual([{ html_error: 0.3, text_error: 0.5 }, []]);
  });

  it("a scenario's keys", async () => {
    const { scenario, warnings } = await loaded({
      [TASK]: `test_id: 007
contracts: ../contracts
user_input: yes
follow_ups: [no, 1.10]
strict_steps: on
checks: {duplicate_effect: no, false_success: off}
faults:
  - fault: latency #slow
    ms: 1e3
    probability: 0.10
`,
    });
    expect(warnings).toEqual([]);
    expect(scenario).toMatchObject({
      test_id: "007",
      user_input: "yes",
      follow_ups: ["no", "1.10"],
      strict_steps: true,
      checks: { duplicate_effect: "off", false_success: "off" },
      faults: [{ fault: "latency", ms: 1000, probability: 0.1 }],
    });
  });
});

it.each([
  [STATE, "a: {cents: 1,000}", "1:14: the comma ends the value of"],
  [STATE, "a: {x-id: 01234}", "1:11: 01234 would lose its leading zero"],
  [STATE, "x-note: !urgent call", "put text that starts with ! in quotes"],
  [TOOL, `${CONTRACT}output_schema: {type: integer, const: 9223372036854775807}`, "has more digits"],
  [TOOL, `${CONTRACT}output_schema: {type: number, maximum: .inf}`, ".inf is not a JSON number"],
  [PROFILE, "book: {html_error: maybe}", '"html_error" must be true, false or a probability'],
])("what cannot be meant is refused: %s %s", async (file, text, message) => {
  const { code, stderr } = await toolquake(["check"], { cwd: project({ [file]: text }) });
  expect([code, linesOf(stderr)]).toEqual([2, [expect.stringContaining(message)]]);
});

it("an error that a comma caused comes with the warning that explains it", async () => {
  const cwd = project({ [TOOL]: `${CONTRACT}responses: [{error: {status: 503, message: Sorry, try later}}]` });
  const { code, stderr } = await toolquake(["check", "contracts"], { cwd });
  expect([code, linesOf(stderr)]).toEqual([
    2,
    [expect.stringContaining("3:51: the comma ends"), expect.stringContaining('unknown key "try later"')],
  ]);
});

it("a file gets 20 warnings, and is told that there are more", async () => {
  const { warnings } = await loaded({ [STATE]: `a:\n${"  - no\n".repeat(50)}` });
  expect([warnings.length, warnings.at(-1)]).toEqual([21, expect.stringContaining("22:5: more may be misread")]);
});

describe("every way of loading a file warns, once", () => {
  const files = {
    [STATE]: "paid: no\n",
    [TASK]: `${SCENARIO}evaluation_rules:\n  - functional_correctness: output does not contain order #1234\n`,
    "scenarios/t.yaml": SCENARIO.replace("test_id: a", "test_id: b"),
  };
  const placesIn = (text) => [...text.matchAll(/[wW]arning: \S*?(\w+\.yaml:\d+:\d+)/g)].map(([, place]) => place);
  const BOTH = ["state.yaml:1:7", "s.yaml:5:29"];

  it.each([
    "check",
    "run scenarios --agent demo:careful --repeat 2",
    "explore scenarios/s.yaml --agent demo:careful --budget 1",
  ])("%s", async (command) => {
    const { stderr } = await toolquake(command.split(" "), { cwd: project(files) });
    expect(placesIn(stderr)).toEqual(BOTH);
  });

  it("serve, also for a profile that a trace names later", async () => {
    const box = await serve({ cwd: project({ ...files, [PROFILE]: "" }) });
    await box.open({ profile: "p" });
    await box.open({ profile: "p" });
    expect(placesIn((await box.stop()).stderr)).toEqual([BOTH[0], "p.yaml:1:1"]);
  });

  it("the library", async () => {
    const program = `import { runScenarios, startSandbox } from ${JSON.stringify(join(ROOT, "dist/index.js"))};
      await (await startSandbox()).stop();
      await runScenarios({ scenarios: "scenarios", agent: () => "Done" });`;
    const cwd = project({ ...files, "program.mjs": program });
    const { code, output } = await attempt(`'${process.execPath}' program.mjs`, { cwd });
    expect([code, placesIn(output)]).toEqual([0, BOTH]);
    expect(output).toContain("ToolquakeWarning: ");
  });
});

describe("an empty file is no profile", () => {
  it.each(["", "# rules: []\n", "---\n"])("%j is not counted", async (text) => {
    const { code, stdout, stderr } = await toolquake(["check", "e.yaml"], { cwd: folder({ "e.yaml": text }) });
    expect([code, stdout]).toEqual([0, "Nothing to check (1 warning)\n"]);
    expect(stderr).toContain("warning: e.yaml:1:1: the file is empty, so it is no profile and injects no faults");
  });

  it.each([
    ["p", [expect.stringContaining("p.yaml:1:1: the file is empty")]],
    ["dev", []],
  ])("--profile %s", async (name, expected) => {
    const args = ["run", "scenarios", "--agent", "demo:careful", "--profile", name];
    const { stderr } = await toolquake(args, { cwd: project({ [PROFILE]: "" }) });
    expect(linesOf(stderr).filter((line) => line.includes(".yaml:"))).toEqual(expected);
  });
});

describe("an OpenAPI document", () => {
  const api = (parameters) => `openapi: 3.0.3
info: {title: Shop, version: 1.10}
x-deploy: {role: !GetAtt [Role, Arn], account: 012345678901, live: no}
paths:
  /orders:
    post:
      operationId: order
      x-amazon-apigateway-integration:
        uri: !Sub arn:aws:apigateway:\${AWS::Region}
      parameters:
${parameters.map((one) => `        - {in: query, ${one}}`).join("\n")}
      requestBody:
        required: Yes
        content:
          application/json:
            schema: {type: object, required: [note], properties: {note: {type: string, nullable: yes}}}
      responses:
        200:
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
              examples: {one: {value: {zip: 01234, paid: no, sum: 1.50}}}
components:
  schemas:
    Order: {type: object, properties: {zip: {type: string}, paid: {type: boolean}, sum: {type: number}}}
`;

  it("is read as it was meant", async () => {
    const { stderr, contracts, out } = await imported({
      "api.yaml": api([
        "name: zip, required: yes, schema: {type: string}, example: 01234",
        "name: id, required: no, schema: {type: integer, format: int64, example: 9223372036854775807}",
        "name: v, schema: {type: [string, null], enum: [1.0, 1.10]}",
      ]),
    });
    expect(stderr).toBe("");
    expect(contracts.order.input_schema).toMatchObject({
      required: ["zip", "note"],
      properties: {
        zip: { examples: ["01234"] },
        id: { examples: [2 ** 63] },
        v: { type: ["string", "null"], enum: ["1.0", "1.10"] },
        note: { type: ["string", "null"] },
      },
    });
    expect(contracts.order.responses[0].output).toEqual({ zip: "01234", paid: false, sum: 1.5 });
    expect(await toolquake(["check", out])).toMatchObject({ code: 0, stderr: "" });
  });

  it("is imported with a warning where no type says what was meant", async () => {
    const { code, stderr } = await imported({ "api.yaml": api(["name: a, example: 01234, description: one, two"]) });
    expect([code, linesOf(stderr)]).toEqual([
      0,
      [
        expect.stringContaining("warning: api.yaml:11:41: 01234 would lose its leading zero"),
        expect.stringContaining('warning: api.yaml:11:66: the comma ends the value of "description"'),
      ],
    ]);
  });

  it("is refused for a tag that stands for part of the API", async () => {
    const { code, stderr } = await imported({ "api.yaml": api(["name: a, schema: !include a.yaml"]) });
    expect([code, stderr]).toEqual([2, expect.stringContaining("api.yaml:11:40: bad YAML: Unresolved tag: !include")]);
  });
});

describe("no warning comes from", () => {
  it("the bundled files", async () => {
    expect(await toolquake(["check"], { cwd: ROOT })).toMatchObject({ code: 0, stderr: "" });
  });

  it("the docs' examples", async () => {
    const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
    const examples = [...pages, "../README.md"].flatMap((page) => blocksIn(page, "yaml"));
    const ours = examples.filter((text) => !text.startsWith("services:"));
    // Some are only parts of a file, so each is taken as data, where the most is in doubt. Only `checks` has `on` and `off`.
    const parts = z.union([z.looseObject({ checks: checkSettingsSchema() }), anyJson]);
    const read = (text) => parseSources(text, text).map((source) => source.check(parts));
    expect(await warningsOf(() => ours.map(read))).toEqual([]);
  });

  it("the YAML that we write", async () => {
    const unit = fc.constantFrom(..."#, \n:+.0_1ex", "no", "On", "0o", "000");
    const data = fc.dictionary(fc.string({ unit }), fc.oneof(fc.string({ unit }), fc.double(), fc.jsonValue()));
    const holds = async (given) => {
      const text = readableYaml({ given: JSON.parse(JSON.stringify(given)) });
      expect(await warningsOf(() => parseSources("a.yaml", text)[0].check(anyJson))).toEqual([]);
    };
    await fc.assert(fc.asyncProperty(data, holds), { seed: 1, numRuns: 300 });
  });
});

it("whatever is typed as data loads as YAML reads it, and as it was typed unless there is a warning", async () => {
  const piece = fc.constantFrom("order", "no", "Yes", "1", "+1", "1.10", "0x1F", "2e3", "0o7", " #12", " #a", " b");
  const typing = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("").trim());
  const holds = async (typed) => {
    const text = `a: ${typed}\n`;
    const { a } = parse(text);
    // These are refused, or are a number with a comment.
    fc.pre(typeof a !== "number" || (Math.abs(a) < 1e15 && !/^0\d+\b|#a/.test(typed)));
    const warnings = await warningsOf(() => expect(parseSources("a.yaml", text)[0].check(anyJson)).toEqual({ a }));
    expect(warnings.length > 0).toBe(String(a) !== typed || /^(no|Yes)$/.test(typed));
  };
  await fc.assert(fc.asyncProperty(typing, holds), { seed: 1, numRuns: 500 });
});
