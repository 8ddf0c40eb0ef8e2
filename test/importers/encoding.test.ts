// A call by name, as the REST service behind the sandbox receives it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serve } from "../support/serve.js";
import { api, imported, integer, list, object, text } from "./support.js";

const [colors, rgb] = [["blue", "black"], { R: 100, G: 200 }];

/** From the table of style examples in OpenAPI 3.1.1. */
const STYLES = [
  ["path", "matrix", false, "/;color=blue,black", "/;color=R,100,G,200"],
  ["path", "matrix", true, "/;color=blue;color=black", "/;R=100;G=200"],
  ["path", "label", false, "/.blue,black", "/.R,100,G,200"],
  ["path", "label", true, "/.blue.black", "/.R=100.G=200"],
  ["path", "simple", false, "/blue,black", "/R,100,G,200"],
  ["path", "simple", true, "/blue,black", "/R=100,G=200"],
  ["query", "form", false, "?color=blue,black", "?color=R,100,G,200"],
  ["query", undefined, undefined, "?color=blue&color=black", "?R=100&G=200"],
  ["query", "spaceDelimited", false, "?color=blue%20black", "?color=R%20100%20G%20200"],
  ["query", "pipeDelimited", false, "?color=blue%7Cblack", "?color=R%7C100%7CG%7C200"],
  ["query", "deepObject", true, "?color%5B0%5D=blue&color%5B1%5D=black", "?color%5BR%5D=100&color%5BG%5D=200"],
].flatMap(([place, style, explode, ofList, ofObject], at) => [
  { name: `list${at}`, place, style, explode, schema: list(text), value: colors, sent: ofList },
  {
    name: `object${at}`,
    place,
    style,
    explode,
    schema: object({ R: integer, G: integer }),
    value: rgb,
    sent: ofObject,
  },
]);

const body = (type, schema, encoding?, required = true) => ({
  requestBody: { required, content: { [type]: { schema, encoding } } },
});
const deep = { style: "deepObject", explode: true };
const file = { ...text, format: "binary" };
const OTHERS = {
  stripe: body(
    "application/x-www-form-urlencoded",
    object({
      items: list(object({ price: text, taxes: list(integer) })),
      metadata: { type: "object", additionalProperties: text },
    }),
    { items: deep, metadata: deep },
  ),
  upload: body("multipart/form-data", object({ file, more: list(file), note: text, meta: object({ n: integer }) }), {
    file: { contentType: "text/csv, text/plain" },
  }),
  merge: body("application/merge-patch+json", object({ name: { ...text, nullable: true } })),
  patch: body("application/json-patch+json", list({})),
  csv: body("text/csv", text),
  word: body("application/json", text),
  maybe: body("application/json", object({ a: text }, ["a"]), undefined, false),
  filter: {
    parameters: [
      { name: "where", in: "query", content: { "application/json": { schema: object({ id: integer }) } } },
      { name: "ids", in: "query", explode: false, schema: list(integer) },
      { name: "X-Size", in: "header", explode: true, schema: object({ w: integer, h: integer }) },
    ],
  },
  labels: { parameters: [{ name: "labels", in: "query", schema: { type: "object", additionalProperties: text } }] },
};
const document = api(
  Object.fromEntries([
    ...STYLES.map(({ name, place, style, explode, schema }) => [
      `/${name}${place === "path" ? "/{color}" : ""}`,
      { get: { operationId: name, parameters: [{ name: "color", in: place, style, explode, schema }] } },
    ]),
    ...Object.entries(OTHERS).map(([name, operation]) => [`/${name}`, { post: { operationId: name, ...operation } }]),
  ]),
);

let received;
const service = createServer(async (request, response) => {
  received = { url: request.url, headers: request.headers, body: await readAll(request) };
  response.end("{}");
});
let proxy, mock;
beforeAll(async () => {
  await once(service.listen(0, "127.0.0.1"), "listening");
  const upstream = ["a.json", "--upstream", `http://127.0.0.1:${service.address().port}`];
  proxy = await serve({ args: ["--contracts", (await imported({ "a.json": document }, upstream)).out] });
  mock = await serve({ args: ["--contracts", (await imported({ "a.json": document })).out] });
});
afterAll(() => service.close());

async function send(tool, input) {
  const reply = await proxy.call("t", tool, input);
  expect(reply.status, reply.text).toBe(200);
  return received;
}

let traces = 0;
/** The call that the mock records of the same request. */
async function readBack(method, { url, headers: { host, connection, ...headers }, body }) {
  const trace = `t${traces++}`;
  await fetch(`${mock.url}/t/${trace}${url}`, { method, headers, body: body || undefined });
  return (await mock.trace(trace)).calls[0];
}

test.each(STYLES)("$place, $style, explode $explode: $sent", async ({ name, value, sent }) => {
  const request = await send(name, { color: value });
  expect(request.url).toBe(`/${name}${sent}`);
  expect((await readBack("GET", request)).arguments).toEqual({ color: value });
});

test("a form numbers its lists under deepObject", async () => {
  const { body } = await send("stripe", {
    items: [{ price: "a", taxes: [1, 2] }, { price: "b" }],
    metadata: { k: "v" },
  });
  expect(decodeURIComponent(body)).toBe(
    "items[0][price]=a&items[0][taxes][0]=1&items[0][taxes][1]=2&items[1][price]=b&metadata[k]=v",
  );
});

test("a multipart form has its files, and its objects as JSON", async () => {
  const { headers, body } = await send("upload", { file: "a,b\n1,2", more: ["x", "y"], note: "é", meta: { n: 1 } });
  const form = await new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();
  const shown = async ([name, part]) => [name, typeof part === "string" ? part : [part.type, await part.text()]];
  expect(await Promise.all([...form].map(shown))).toEqual([
    ["file", ["text/csv", "a,b\n1,2"]],
    ["more", ["application/octet-stream", "x"]],
    ["more", ["application/octet-stream", "y"]],
    ["note", "é"],
    ["meta", '{"n":1}'],
  ]);
  expect(body).toContain('name="meta"\r\nContent-Type: application/json\r\n');
});

test.each([
  ["merge", { name: null }, "application/merge-patch+json", '{"name":null}'],
  ["patch", { body: [{ op: "remove" }] }, "application/json-patch+json", '[{"op":"remove"}]'],
  ["csv", { body: "a,b" }, "text/csv", "a,b"],
  ["word", { body: "a" }, "application/json", '"a"'],
  ["maybe", {}, undefined, ""],
])("the body of %s has its declared media type", async (tool, input, type, sent) => {
  const request = await send(tool, input);
  expect([request.headers["content-type"], request.body]).toEqual([type, sent]);
  expect((await readBack("POST", request)).arguments).toEqual(input);
});

test("long integers keep their digits in every spelling, both ways", async () => {
  const [a, b] = ["1234567890123456789", "1234567890123456790"];
  const request = await send("filter", `{"where":{"id":${a}},"ids":[${a},${b}],"X-Size":{"w":${b},"h":2}}`);
  expect([decodeURIComponent(request.url), request.headers["x-size"]]).toEqual([
    `/filter?where={"id":${a}}&ids=${a},${b}`,
    `w=${b},h=2`,
  ]);
  expect((await readBack("POST", request)).long_integers).toEqual({
    "/where/id": a,
    "/ids/0": a,
    "/ids/1": b,
    "/X-Size/w": b,
  });
});

test("the mock reads any form or query as the arguments that it was made of", async () => {
  const words = fc.string({ unit: "grapheme" }).filter((one) => !/[\r\n]|^\ufeff/.test(one));
  const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
  const map = fc.dictionary(fc.constantFrom("a", "b c", "0", "é"), words, { minKeys: 1 });
  const inputs = fc.oneof(
    fc.tuple(
      fc.constant("stripe"),
      fc.record({ items: some(fc.record({ price: words, taxes: some(fc.integer()) })), metadata: map }),
    ),
    fc.tuple(fc.constant("upload"), fc.record({ file: words, note: words, meta: fc.record({ n: fc.integer() }) })),
    fc.tuple(fc.constant("labels"), fc.record({ labels: map })),
  );
  const holds = async ([tool, input]) => {
    expect((await readBack("POST", await send(tool, input))).arguments).toEqual(input);
  };
  await fc.assert(fc.asyncProperty(inputs, holds), { seed: 1, numRuns: 40 });
});
