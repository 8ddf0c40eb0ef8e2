import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSources } from "../../src/config/source.js";
import { readableYaml } from "../../src/config/yaml-text.js";
import { TOOL_NAME } from "../../src/core/contract/schema.js";
import { fileNames, toolNames } from "../../src/importers/names.js";
import { toolquake } from "../support/cli.js";
import { imported, object, text } from "./support.js";

const schema = object({ type: text, items: { type: "array", items: text } }, ["type"]);
const mcp = (name, more = {}) => ({ name, inputSchema: schema, ...more });

test("every shape of a tool list gives the same contract", async () => {
  const files = {
    "in/single.snap": mcp("single"),
    "in/bare.json": [mcp("bare")],
    "in/wrapped.json": `\ufeff${JSON.stringify({ tools: [mcp("wrapped")] }, null, 2).replaceAll("\n", "\r\n")}`,
    "in/rpc.json": { jsonrpc: "2.0", id: 1, result: { tools: [mcp("rpc")] } },
    "in/chat.json": [{ type: "function", function: { name: "chat", parameters: schema } }],
    "in/responses.json": { model: "m", tools: [{ type: "function", name: "responses", parameters: schema }] },
    "in/anthropic.yml": `- name: anthropic\n  input_schema: ${JSON.stringify(schema)}\n`,
    "in/other.json": { name: "a-package", description: "Not a tool" },
  };
  const { contracts, json } = await imported(files, ["in"]);
  const names = ["anthropic", "bare", "chat", "responses", "rpc", "single", "wrapped"];
  expect(Object.values(contracts)).toEqual(
    names.map((tool_name) => ({ tool_name, idempotency_key: false, input_schema: schema })),
  );
  expect(json().skipped).toMatchObject([{ source: "in/other.json", reason: expect.stringContaining("holds no") }]);
});

test("BFCL's lines become JSON Schema, and the report maps each to its tool", async () => {
  const properties = {
    at: { type: "tuple", items: { type: "float" } },
    what: { type: "any", default: { type: "dict" } },
  };
  const area = { name: "geo.area", parameters: { type: "dict", properties }, response: { type: "dict" } };
  const lines = [area, { ...area, description: "Other" }, area].map((one, at) => ({ id: `q${at}`, function: [one] }));
  const { contracts, json } = await imported({ "b.json": lines.map((line) => JSON.stringify(line)).join("\r\n\r\n") });
  expect(contracts["geo.area"]).toEqual({
    tool_name: "geo.area",
    idempotency_key: false,
    input_schema: object({ at: { type: "array", items: { type: "number" } }, what: { default: { type: "dict" } } }),
    output_schema: { type: "object" },
  });
  expect(json().tools).toMatchObject([
    { source: "b.json", index: 0, line: 1, id: "q0", name: "geo.area", status: "imported", file: "out/geo.area.yaml" },
    { index: 1, line: 3, id: "q1", name: "geo.area", status: "renamed", tool_name: "geo.area_2" },
    { index: 2, line: 5, id: "q2", status: "merged", tool_name: "geo.area" },
  ]);
});

test("awkward names are kept where legal, and every file stays in the folder", async () => {
  const names = ["state", "Search", "search", "../../up", "oauth_token", "a b", "a_b", "con", "查询"];
  const { contracts, json } = await imported({ "t.json": names.map((name) => mcp(name)) });
  expect(json().tools.map(({ tool_name, file, status }) => `${tool_name} ${file} ${status}`)).toEqual([
    "state out/tool_state.yaml imported",
    "Search out/Search.yaml imported",
    "search out/search_2.yaml imported",
    "up out/up.yaml renamed",
    "oauth_token_2 out/oauth_token_2.yaml renamed",
    "a_b_2 out/a_b_2.yaml renamed",
    "a_b out/a_b.yaml imported",
    "con out/tool_con.yaml imported",
    "查询 out/查询.yaml imported",
  ]);
  expect(Object.keys(contracts)).toHaveLength(names.length);
});

test("any names become legal and distinct, and so do their files", () => {
  const name = fc.oneof(fc.constantFrom("a", "A", "a_2", "state", "é".repeat(128)), fc.string({ unit: "binary" }));
  const holds = (wanted) => {
    const names = toolNames(wanted).map((given) => given.name);
    const files = fileNames(names);
    expect(new Set(names.filter((one) => TOOL_NAME.test(one))).size).toBe(wanted.length);
    expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(wanted.length);
    expect(files.filter((file) => Buffer.byteLength(file) > 255)).toEqual([]);
    expect(names).toEqual(expect.arrayContaining(wanted.filter((one) => TOOL_NAME.test(one))));
  };
  fc.assert(fc.property(fc.array(name), holds), { seed: 1 });
});

test("any text and data survive the YAML", () => {
  const unit = fc.constantFrom(..."\n\r\t :#-'\"\\a0\u0085\u2028\ufeff", "<<", "no", "007", "---", "long ".repeat(20));
  const holds = (description, key, data) => {
    const contract = JSON.parse(JSON.stringify({ description, input_schema: { [key]: [description, key], data } }));
    expect(parseSources("t.yaml", readableYaml(contract))[0].value).toEqual(contract);
  };
  fc.assert(fc.property(fc.string({ unit }), fc.string({ unit }), fc.jsonValue(), holds), { seed: 1, numRuns: 1000 });
});

test("writes follows the read-only hint, and a bad definition is named while the rest import", async () => {
  const tools = [
    mcp("read", { annotations: { readOnlyHint: true } }),
    mcp("write", { annotations: { readOnlyHint: false } }),
    { name: "typo", inputSchema: object({ a: { type: "strng" } }) },
    { name: "misplaced", args_schema: schema },
    { type: "web_search" },
    7,
  ];
  const { contracts, json } = await imported({ "t.json": { tools, nextCursor: "2" } });
  expect(contracts).toMatchObject({ read: { writes: false }, write: { writes: true } });
  const reasons = [/unknown type "strng"/, /under "args_schema"/, /type "web_search"/, /no name/, /list goes on/];
  expect(json().skipped.map(({ reason }) => reason)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});

test("a tool that may write ignores the idempotency header, unless an argument is its key", async () => {
  const tools = [
    mcp("read", { annotations: { readOnlyHint: true } }),
    mcp("write", { annotations: { readOnlyHint: false, idempotentHint: true } }),
    { name: "keyed", parameters: object({ idempotencyKey: text }) },
    { name: "lookalike", parameters: object({ key: text, request_id: text, idempotent: text }) },
  ];
  const { contracts } = await imported({ "t.json": tools });
  expect(tools.map(({ name }) => contracts[name].idempotency_key)).toEqual([undefined, false, "idempotencyKey", false]);
});

test("what MCP says of a tool is kept, but for a part that clients would refuse", async () => {
  const details = { title: "A", annotations: { openWorldHint: true, own: 1 }, _meta: { "a/b": 1 } };
  const { contracts, json } = await imported({ "t.json": [mcp("a", { ...details, icons: "a.png" })] });
  expect([contracts.a.mcp, json().tools[0].notes]).toEqual([details, [expect.stringContaining('"icons" is left out')]]);
});

test("bad files are all named, and nothing is written", async () => {
  const { code, stderr, out } = await imported({
    "good.json": [mcp("a")],
    "cut.json": '[\n{"name": "a",\n',
    "lines.json": `${JSON.stringify(mcp("b"))}\n{"name": \n`,
    "empty.json": "",
  });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^cut.json:3:1: .*\nlines.json:2: this line is not JSON.*\nempty.json:1:1: it holds no/);
  expect(existsSync(out)).toBe(false);
});

test("an edited file is replaced only with --force, and a name in another file is never doubled", async () => {
  const { cwd, out } = await imported({ "t.json": [mcp("a")] });
  const again = (...more) => toolquake(["import", "t.json", "--out", "out", ...more], { cwd });
  const file = join(out, "a.yaml");
  const written = readFileSync(file, "utf8");
  expect(await again()).toMatchObject({ code: 0, stdout: expect.stringContaining("1 contract in out") });

  writeFileSync(file, `${written}polling: true\n`);
  expect(await again()).toMatchObject({ code: 2, stderr: expect.stringMatching(/out\/a.yaml: it differs.*--force/) });
  expect(readFileSync(file, "utf8")).toContain("polling");
  expect((await again("--force")).code).toBe(0);
  expect(readFileSync(file, "utf8")).toBe(written);

  writeFileSync(join(out, "mine.yml"), written);
  expect(await again("--force")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/mine.yml: it has the name of a/),
  });
});
