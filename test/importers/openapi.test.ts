import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { validatorOf } from "../../src/core/contract/json-schema.js";
import { compileTemplate } from "../../src/core/contract/template.js";
import { serve } from "../support/serve.js";
import { api, imported, json, object, text } from "./support.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
const post = (schema, required = true) => ({ post: { requestBody: { required, ...json(schema) } } });
const servers = [
  { url: "https://{host}/{base}/", variables: { host: { default: "shop.test" }, base: { default: "v1" } } },
];

test("an operation becomes a contract with its route, example and errors", async () => {
  const examples = { wrong: { value: { note: 1 } }, right: { value: { note: "costs ${price}, \\${x}" } } };
  const operation = {
    operationId: "orders.pay",
    summary: "Pay an order.",
    tags: ["Card payments"],
    parameters: [
      { name: "tags", in: "query", style: "pipeDelimited", schema: { type: "array", items: text } },
      { name: "Idempotency-Key", in: "header", schema: text },
      { name: "Authorization", in: "header", required: true, schema: text },
    ],
    requestBody: {
      required: true,
      ...json({ allOf: [ref("Payment"), object({ memo: { ...text, nullable: true } })] }),
    },
    responses: { 201: json(object({ note: text }), { examples }), 402: { description: "Declined" }, 503: {} },
  };
  const cents = { type: "integer", minimum: 0, exclusiveMinimum: true };
  const Payment = object({ cents, at: { ...text, readOnly: true } }, ["cents", "at"]);
  const document = api(
    { "/orders/{id}": { parameters: [id], post: operation } },
    { servers, components: { schemas: { Payment } } },
  );
  const { responses, ...contract } = (await imported({ "a.json": document })).contracts["orders.pay"];
  expect(contract).toEqual({
    tool_name: "orders.pay",
    service: "Card_payments",
    description: "Pay an order.",
    writes: true,
    identity: ["id"],
    idempotency_key: "Idempotency-Key",
    http: {
      method: "POST",
      path: "/v1/orders/{id}",
      status: 201,
      query: ["tags"],
      headers: ["Idempotency-Key"],
      styles: { tags: "pipe" },
    },
    input_schema: object(
      {
        id: { type: "integer" },
        tags: { type: "array", items: text },
        "Idempotency-Key": text,
        cents: { type: "integer", exclusiveMinimum: 0 },
        at: { ...text, readOnly: true },
        memo: { type: ["string", "null"] },
      },
      ["id", "cents"],
    ),
    output_schema: object({ note: text }),
    faults: [
      { code: 402, description: "Declined" },
      { code: 503, retryable: true },
    ],
  });
  expect(compileTemplate(responses[0].output)({})).toEqual(examples.right.value);
});

test("bodies that are lists, clash, are optional or are circular keep their meaning", async () => {
  const paths = {
    "/list": post({ type: "array", items: text }),
    "/clash/{id}": { parameters: [id], ...post(object({ id: text })) },
    "/optional": post(object({ a: text, b: text }, ["a"]), false),
    "/tree": post(ref("Node")),
  };
  const Node = object({ name: text, children: { type: "array", items: ref("Node") } });
  const { contracts } = await imported({ "a.json": api(paths, { components: { schemas: { Node } } }) });
  const accepts = (tool, input) => validatorOf(contracts[tool].input_schema)(input).length === 0;
  expect([contracts.post_list.http.body, contracts.post_clash_id.http.body]).toEqual(["body", "body"]);
  expect(accepts("post_clash_id", { id: 1, body: { id: "one" } })).toBe(true);
  expect([{}, { a: "" }, { b: "" }].map((input) => accepts("post_optional", input))).toEqual([true, true, false]);
  expect(["leaf", 1].map((name) => accepts("post_tree", { children: [{ children: [{ name }] }] }))).toEqual([
    true,
    false,
  ]);
});

test("long and doubling chains of references stay small", async () => {
  const chain = (prefix, length, fields) =>
    Array.from({ length }, (_, at) => [
      `${prefix}${at}`,
      at === length - 1 ? text : object(fields(ref(`${prefix}${at + 1}`))),
    ]);
  const schemas = Object.fromEntries([...chain("L", 120, (a) => ({ a })), ...chain("D", 40, (a) => ({ a, b: a }))]);
  const { contracts } = await imported({
    "a.json": api({ "/l": post(ref("L0")), "/d": post(ref("D0")) }, { components: { schemas } }),
  });
  expect(Object.keys(contracts)).toEqual(["post_d", "post_l"]);
  expect(JSON.stringify(contracts).length).toBeLessThan(20_000);
});

test("a schema that reaches hundreds of others keeps the nearest, says so, and is served", async () => {
  const link = (at) => ({ oneOf: [text, ref(`S${at % 300}`)] });
  const named = Array.from({ length: 300 }, (_, at) => [
    `S${at}`,
    object({ a: link(at + 1), b: link(at * 7 + 3), c: link(at * 13) }),
  ]);
  const paths = { "/s": { get: { responses: { 200: json(ref("S0")) } } } };
  const run = await imported({ "a.json": api(paths, { components: { schemas: Object.fromEntries(named) } }) });
  expect(run.json().tools[0].notes).toEqual([expect.stringContaining("nearest 100")]);
  const reply = await (await serve({ args: ["--contracts", run.out] })).call("t", "get_s");
  expect([reply.status, Object.keys(reply.json())]).toEqual([200, ["a", "b", "c"]]);
});

test("Swagger 2 in YAML", async () => {
  const { contracts } = await imported({
    "s.yaml": `
swagger: 2.0
basePath: /v2
paths:
  /photos:
    put:
      parameters:
        - {name: sizes, in: query, type: array, items: {type: integer}}
        - {name: photo, in: formData, type: file, required: true}
      responses:
        200: {schema: {$ref: "#/definitions/Saved"}, examples: {application/json: {at: 2026-01-05}}}
definitions:
  Saved: {properties: {at: {type: string, x-nullable: true}}}
`,
  });
  expect(contracts.put_photos).toEqual({
    tool_name: "put_photos",
    writes: true,
    idempotency_key: false,
    http: {
      method: "PUT",
      path: "/v2/photos",
      query: ["sizes"],
      form: true,
      content_type: "multipart/form-data",
      files: { photo: "application/octet-stream" },
      styles: { sizes: "comma" },
    },
    input_schema: object(
      { sizes: { type: "array", items: { type: "integer" } }, photo: { ...text, format: "binary" } },
      ["photo"],
    ),
    output_schema: { properties: { at: { type: ["string", "null"] } } },
    responses: [{ output: { at: "2026-01-05" } }],
  });
});

test("what cannot be served is named with its reason, and nothing is fetched", async () => {
  let requests = 0;
  const server = createServer((_, reply) => reply.end(`${++requests}`)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const paths = {
    "/a/{x}": { get: {}, trace: {} },
    "/a/{y}": { get: {} },
    "/healthz": { get: {} },
    "/remote": post({ $ref: `http://127.0.0.1:${server.address().port}/s.json` }),
    "/lost": post(ref("Lost")),
    "/xml": { post: { requestBody: { content: { "application/xml": { schema: object({ a: text }) } } } } },
    "/never": post({ allOf: [text, { type: "integer" }] }),
  };
  const run = await imported({ "a.json": api(paths, { webhooks: { paid: { post: {} } } }) });
  server.close();
  const reasons = [
    /TRACE/,
    /tell its route/,
    /sandbox answers itself/,
    /nothing is fetched/,
    /not in the document/,
    /xml/,
    /no request can be valid/,
    /webhook/,
  ];
  expect(run.json().skipped.map(({ reason }) => reason)).toEqual(
    reasons.map((reason) => expect.stringMatching(reason)),
  );
  expect([Object.keys(run.contracts), requests]).toEqual([["get_a_x"], 0]);
  expect(await imported({ "a.json": api({ "/healthz": { get: {} } }) })).toMatchObject({ code: 2 });
});

test.each([
  [[], "https://shop.test"],
  [["http://localhost:8080/v1/"], "http://localhost:8080"],
  [["http://localhost:8080/gateway"], "http://localhost:8080/gateway"],
])("--upstream %j writes %s in place of the example", async (url, expected) => {
  const document = api({ "/a": { get: { responses: { 200: json({}, { example: 1 }) } } } }, { servers });
  const { get_a } = (await imported({ "a.json": document }, ["a.json", "--upstream", ...url])).contracts;
  expect([get_a.upstream, get_a.responses]).toEqual([{ url: expected, protocol: "http" }, undefined]);
});

test("an operation whose required argument has a broken schema is skipped by name", async () => {
  const broken = [{ type: { toString: 1 } }, { enum: 1, const: 1 }];
  const paths = Object.fromEntries(broken.map((schema, at) => [`/broken${at}`, post(object({ a: schema }, ["a"]))]));
  const run = await imported({ "api.json": api({ ...paths, "/sound": post(object({ a: text }, ["a"])) }) });
  expect(Object.keys(run.contracts), run.stderr).toEqual(["post_sound"]);
  expect(run.json().skipped.map(({ id }) => id)).toEqual(["POST /broken0", "POST /broken1"]);
});
