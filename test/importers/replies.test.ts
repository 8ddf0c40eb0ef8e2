import { describe, expect, test } from "vitest";
import { http, serve } from "../support/serve.js";
import { api, imported, integer, json, object, text } from "./support.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const texts = (...names) => Object.fromEntries(names.map((name) => [name, text]));
const inPath = (name, schema = text) => ({ name, in: "path", required: true, schema });
const failing = (error) => api({ "/a": { post: { responses: { 200: {}, default: error } } } });
const contractOf = async (document, ...flags) =>
  Object.values((await imported({ "a.json": document }, ["a.json", ...flags])).contracts)[0];

async function served(document) {
  const run = await imported({ "a.json": document });
  const box = await serve({ args: ["--contracts", run.out] });
  const ask = (method, path, options = {}) => http(`${box.url}/t/t${path}`, { method, ...options });
  return { ...box, ...run, ask };
}

describe("error_format", () => {
  test.each([
    ["stripe", object({ error: object(texts("type", "message", "code", "param", "decline_code"), ["type"]) })],
    ["openai", object({ error: object(texts("type", "message", "code", "param")) }, ["error"])],
    ["anthropic", object({ type: text, error: { oneOf: [object(texts("type", "message"))] } })],
    ["google", object({ error: object({ code: integer, ...texts("message", "status") }) })],
    ["github", { allOf: [object(texts("message")), object(texts("documentation_url"))] }],
    ["problem", object({ status: integer, ...texts("type", "title", "detail") })],
  ])("is %s where the document's errors have that shape", async (name, Failure) => {
    const contract = await contractOf({ ...failing(json(ref("Failure"))), components: { schemas: { Failure } } });
    expect([contract.error_format, contract.idempotency_key]).toEqual([name, name === "stripe"]);
  });

  test("goes by the media type, Swagger's schema, the host or the flag", async () => {
    const problem = failing({ content: { "application/problem+json": {} } });
    const schema = object(texts("message", "documentation_url"));
    const swagger = { swagger: "2.0", paths: { "/a": { get: { responses: { 404: { schema } } } } } };
    const google = { ...failing({}), servers: [{ url: "https://tasks.googleapis.com/" }] };
    const found = [];
    for (const document of [problem, swagger, google, failing({})])
      found.push((await contractOf(document)).error_format);
    expect(found).toEqual(["problem", "github", "google", undefined]);
    expect(await contractOf(problem, "--error-format", "stripe")).toMatchObject({
      error_format: "stripe",
      idempotency_key: true,
    });
    expect((await contractOf([{ name: "a", inputSchema: {} }], "--error-format", "openai")).error_format).toBe(
      "openai",
    );
    const wrong = await imported({ "a.json": problem }, ["a.json", "--error-format", "strip"]);
    expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining("stripe, github")]);
  });

  test("is written out from any other schema, also for an operation that declares no error", async () => {
    const item = object({ status: text, detail: text, hint: text }, ["status"]);
    const fault = object(
      {
        ok: { type: "boolean" },
        kind: { enum: ["fault"] },
        code: integer,
        requestId: text,
        errors: { type: "array", items: item },
      },
      ["ok"],
    );
    const box = await served(
      api({
        "/a": { get: { responses: { 404: json(fault) } } },
        "/b/{n}": { get: { parameters: [inPath("n", integer)] } },
      }),
    );
    expect((await box.ask("GET", "/b/x")).json()).toEqual({
      ok: false,
      kind: "fault",
      code: 422,
      requestId: expect.stringMatching(/^[\da-f]{12}$/),
      errors: [{ status: "422", detail: expect.stringContaining("/n must be integer") }],
    });
    const { responses } = (await box.ask("GET", "/openapi.json")).json().paths["/a"].get;
    expect(responses[404].content["application/json"]).toMatchObject({
      schema: { properties: { code: { type: "number" } } },
      example: { code: 404 },
    });
  });

  test("/openapi.json gives a bad call the status that the service does, and claims no shape of ours", async () => {
    const box = await served({ ...failing({}), servers: [{ url: "https://api.stripe.com" }] });
    const { paths, components } = (await box.ask("GET", "/openapi.json")).json();
    expect([Object.keys(paths["/a"].post.responses), components.schemas]).toEqual([["200", "400"], {}]);
  });
});

test("declared headers, a redirect and plain text are sent, and an address stays in the trace", async () => {
  const Location = { schema: text };
  const headers = {
    "X-Limit": { schema: integer, example: 60 },
    "X-Region": { schema: { enum: ["eu"] } },
    "X-Next-Page": { schema: integer },
    "Content-Length": { schema: integer },
    Link: { example: '<https://shop.test/v1/ping?page=2>; rel="next"' },
  };
  const paths = {
    "/exports": { post: { responses: { 202: { headers: { Location } } } } },
    "/jobs/{job}": { get: { parameters: [inPath("job", { ...integer, enum: [7] })] } },
    "/shops/{shop}/pets": {
      post: { responses: { 201: { headers: { Location }, ...json({}, { example: { id: 5 } }) } } },
    },
    "/shops/{shop}/pets/{pet}": { get: {} },
    "/old": { get: { responses: { 303: { headers: { Location: { example: "https://shop.test/v1/ping" } } } } } },
    "/ping": { get: { responses: { 200: { headers, content: { "text/plain": { example: "pong" } } } } } },
    "/report": { get: { responses: { 200: { content: { "text/csv": { schema: { ...text, enum: ["a,b"] } } } } } } },
  };
  const { ask, url, json: report } = await served(api(paths, { servers: [{ url: "https://shop.test/v1" }] }));
  expect(report().tools.flatMap(({ notes }) => notes)).toEqual([]);
  expect(await ask("POST", "/v1/exports")).toMatchObject({ status: 202, headers: { location: "/t/t/v1/jobs/7" } });
  expect(await ask("POST", "/v1/shops/a/pets")).toMatchObject({
    status: 201,
    headers: { location: "/t/t/v1/shops/a/pets/5" },
  });
  expect(await ask("GET", "/v1/old")).toMatchObject({ status: 303, text: "" });
  const followed = await fetch(`${url}/t/t/v1/old`);
  const sent = ["content-type", "x-limit", "x-region", "x-next-page", "link"].map((name) => followed.headers.get(name));
  expect([await followed.text(), ...sent]).toEqual(["pong", "text/plain", "60", "eu", null, null]);
  expect(await ask("GET", "/v1/report")).toMatchObject({ text: "a,b", headers: { "content-type": "text/csv" } });
  const described = (await ask("GET", "/openapi.json")).json().paths;
  expect(Object.keys(described["/v1/old"].get.responses)).toEqual(["303", "422"]);
  expect(Object.keys(described["/v1/ping"].get.responses[200].content)).toEqual(["text/plain"]);
});

test("an example that names a next page is imported as the last one", async () => {
  const schema = object({ items: { type: "array" }, has_more: { type: "boolean" }, next_cursor: text });
  const example = { items: [1], has_more: true, next_cursor: "abc" };
  const { responses } = await contractOf(api({ "/a": { get: { responses: { 200: json(schema, { example }) } } } }));
  expect(responses).toEqual([{ output: { items: [1], has_more: false } }]);
});

test("an optional body that is sent has its required fields", async () => {
  const post = (properties) => ({ post: { requestBody: json(object(properties, ["a"])) } });
  const { ask } = await served(api({ "/one": post(texts("a")), "/two": post(texts("a", "b")) }));
  for (const path of ["/one?_=1", "/two"]) {
    const statuses = [];
    for (const body of [undefined, { a: "" }, {}, { b: "" }]) statuses.push((await ask("POST", path, { body })).status);
    expect(statuses).toEqual([200, 200, 422, 422]);
  }
  const { required, content } = (await ask("GET", "/openapi.json")).json().paths["/two"].post.requestBody;
  expect([required, content["application/json"].schema]).toEqual([false, object(texts("a", "b"), ["a"])]);
});

test("readOnly and writeOnly hold across allOf and $ref", async () => {
  const schemas = {
    Id: { ...integer, readOnly: true },
    Secret: { ...text, writeOnly: true },
    Base: object({ id: { allOf: [ref("Id")] }, name: text, password: ref("Secret"), pin: ref("Secret") }),
    User: { allOf: [ref("Base"), { required: ["id", "name", "password"] }] },
  };
  const post = (schema) => ({
    post: { requestBody: { required: true, ...json(schema) }, responses: { 200: json(ref("User")) } },
  });
  const { ask } = await served(
    api(
      { "/one": post(ref("User")), "/many": post({ type: "array", items: ref("User") }) },
      { components: { schemas } },
    ),
  );
  for (const [path, wrap] of [
    ["/one", (user) => user],
    ["/many", (user) => [user]],
  ]) {
    expect(Object.keys((await ask("POST", path, { body: wrap({ name: "a", password: "b" }) })).json())).toEqual([
      "id",
      "name",
    ]);
    expect((await ask("POST", path, { body: wrap({ name: "a" }) })).status).toBe(422);
  }
});

test("a schema behind $ref or allOf is advertised and described with its fields", async () => {
  const $defs = { Args: { allOf: [object({ id: integer }, ["id"]), object(texts("note"))] } };
  const contract = {
    tool_name: "a",
    http: { method: "GET", path: "/a" },
    input_schema: { $ref: "#/$defs/Args", $defs },
  };
  const box = await serve({ files: { "contracts/a.yaml": contract } });
  const get = async (path) => (await http(box.url + path, { method: "GET" })).json();
  expect((await get("/tools?format=anthropic")).tools[0].input_schema).toEqual({
    ...object({ id: integer, note: text }, ["id"]),
    $defs,
  });
  expect((await get("/openapi.json")).paths["/a"].get.parameters).toEqual([
    { name: "id", in: "query", required: true, schema: integer },
    { name: "note", in: "query", required: false, schema: text },
  ]);
});

describe("security schemes", () => {
  const keys = {
    id: { type: "apiKey", in: "query", name: "app_id" },
    key: { type: "apiKey", in: "query", name: "app_key" },
    header: { type: "apiKey", in: "header", name: "X-Shop-Key" },
  };
  const parameters = [
    { name: "app_key", in: "query", required: true },
    { name: "q", in: "query" },
  ];
  const paths = { "/a": { get: { parameters } } };
  const oauth = { type: "oauth2", flows: { clientCredentials: { tokenUrl: "https://login.test/v2/token" } } };

  test.each([
    ["OpenAPI 3", api(paths, { components: { securitySchemes: { ...keys, oauth } } })],
    [
      "Swagger 2",
      { swagger: "2.0", paths, securityDefinitions: { ...keys, oauth: { type: "oauth2", tokenUrl: "/v2/token" } } },
    ],
  ])("of %s become auth, and no key is recorded", async (_, document) => {
    const { ask, contracts, trace } = await served(document);
    expect(contracts.get_a.auth).toEqual({
      query: ["app_id", "app_key"],
      header: "X-Shop-Key",
      token_url: "/v2/token",
    });
    expect((await ask("GET", "/a?app_id=s3cret&app_key=s3cret&q=x")).status).toBe(200);
    const recorded = await trace("t");
    expect([recorded.calls[0].arguments, JSON.stringify(recorded).includes("s3cret")]).toEqual([{ q: "x" }, false]);
  });
});

test("a write ignores Idempotency-Key unless it declares one", async () => {
  const header = { name: "X-Idempotency-Key", in: "header", schema: text };
  const box = await served(api({ "/a": { post: {}, get: {} }, "/b": { post: { parameters: [header] } } }));
  expect(["get_a", "post_a", "post_b"].map((name) => box.contracts[name].idempotency_key)).toEqual([
    undefined,
    false,
    "X-Idempotency-Key",
  ]);
  const headers = { "idempotency-key": "k", "x-idempotency-key": "k" };
  for (const path of ["/a", "/a", "/b", "/b"]) await box.ask("POST", path, { headers });
  expect((await box.trace("t")).calls.map(({ took_effect }) => Boolean(took_effect))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
