import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { validatorOf } from "../../src/core/contract/json-schema.js";
import { serve } from "../support/serve.js";
import { CORPUS, importCorpus, sample } from "./import-support.js";

const BFCL = "bfcl/BFCL_v4_simple_python.json";
const lines = (path) =>
  readFileSync(join(CORPUS, path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const functionDocs = readdirSync(join(CORPUS, "bfcl/multi_turn_func_doc")).map(
  (name) => `bfcl/multi_turn_func_doc/${name}`,
);

async function served(...paths) {
  const report = await importCorpus(...paths);
  const { url } = await serve({ args: ["--contracts", report.out] });
  const call = async (tool, input) => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(`${url}/tools/${tool}`, { method: "POST", headers, body: JSON.stringify(input) });
    return { status: reply.status, body: await reply.json() };
  };
  return { ...report, url, call };
}

describe.each([
  ["GitHub", ["github-mcp-server"], 117],
  ["tau-bench", ["tau-bench"], 30],
  ["BFCL", [BFCL, ...functionDocs], 400 + functionDocs.flatMap(lines).length],
])("%s", (_, paths, definitions) => {
  let corpus;
  beforeAll(async () => {
    corpus = await served(...paths);
  });

  test(`all ${definitions} definitions are imported and listed`, async () => {
    expect([corpus.tools.length, corpus.skipped]).toEqual([definitions, []]);
    const { tools } = await (await fetch(`${corpus.url}/tools`)).json();
    expect(new Set(tools.map(({ name }) => name))).toEqual(new Set(corpus.tools.map(({ tool_name }) => tool_name)));
  });

  test("each answers a valid call validly, and gives 422 for each missing argument", async () => {
    for (const { tool_name, input_schema, output_schema = { const: { ok: true } } } of corpus.loaded) {
      const input = sample(input_schema);
      const { status, body } = await corpus.call(tool_name, input);
      expect([status, validatorOf(output_schema)(body)], tool_name).toEqual([200, []]);
      for (const name of input_schema.required ?? []) {
        const refused = await corpus.call(tool_name, { ...input, [name]: undefined });
        expect(refused, tool_name).toMatchObject({
          status: 422,
          body: { errors: expect.arrayContaining([{ pointer: `/${name}`, message: "is required" }]) },
        });
      }
    }
  }, 180_000);

  test("output can be generated for each schema under many seeds", () => {
    for (const schema of corpus.loaded.map((contract) => contract.output_schema ?? contract.input_schema)) {
      const validate = validatorOf(schema);
      for (let seed = 0; seed < 20; seed++) expect(validate(sample(schema, `${seed}`, validate))).toEqual([]);
    }
  });
});

test("GitHub's schemas and descriptions are kept exactly", async () => {
  const { tools, loaded } = await importCorpus("github-mcp-server");
  for (const { source, tool_name } of tools) {
    const { description, inputSchema } = JSON.parse(readFileSync(join(CORPUS, source), "utf8"));
    const contract = loaded.find((one) => one.tool_name === tool_name);
    expect([contract.description, contract.input_schema]).toEqual([description, inputSchema]);
  }
});

/** An answer lists the values accepted for each argument, nested objects included; "" means that it may be left out. */
function nthCall(accepted, n) {
  if (Array.isArray(accepted)) return accepted.map((item) => nthCall(item, n));
  if (typeof accepted !== "object" || accepted === null) return accepted === "" ? undefined : accepted;
  const nth = (values) => (Array.isArray(values) ? values[n % values.length] : values);
  return Object.fromEntries(Object.entries(accepted).map(([name, values]) => [name, nthCall(nth(values), n)]));
}

test("BFCL's correct calls are accepted, but for those that break their own schema", async () => {
  const { tools, call } = await served(BFCL);
  const answers = lines("bfcl/possible_answer/BFCL_v4_simple_python.json");
  const refused = new Set();
  for (const { id, ground_truth } of answers) {
    const { tool_name } = tools.find((tool) => tool.id === id);
    const [accepted] = Object.values(ground_truth[0]);
    for (let n = 0; n < Math.max(1, ...Object.values(accepted).map((values) => values.length)); n++) {
      const { status, body } = await call(tool_name, nthCall(accepted, n));
      if (status !== 200) refused.add(`${id}: ${status} ${body.errors[0].pointer} ${body.errors[0].message}`);
    }
  }
  expect(answers).toHaveLength(400);
  expect([...refused]).toMatchInlineSnapshot(`
    [
      "simple_python_17: 422 /formatted is required",
      "simple_python_149: 422 /company_names/0 must be string",
      "simple_python_200: 422 /fuel_efficiency is required",
      "simple_python_307: 422 /venue must be string",
      "simple_python_358: 422 /diet/0 must be one of ["Gluten Free","Dairy Free","Vegan","Vegetarian"]",
    ]
  `);
});
