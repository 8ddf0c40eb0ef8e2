import { beforeAll, expect, test } from "vitest";
import { serve } from "../support/serve.js";
import { api, imported, object, text } from "./support.js";

const numbers = { type: "array", items: { type: "integer" } };
const size = object({ w: { type: "integer" }, unit: text });
const get = (place, schema, style?) => ({ get: { parameters: [{ name: "v", in: place, schema, style }] } });
const form = (schema) => ({
  post: { requestBody: { content: { "multipart/form-data": { schema: object({ v: schema }) } } } },
});
const paths = {
  "/list": get("query", numbers),
  "/pipes": get("query", { type: "array", items: text }, "pipeDelimited"),
  "/object": get("query", size),
  "/enum": get("query", { enum: [1, "2"] }),
  "/simple/{v}": get("path", size),
  "/label/{v}": get("path", numbers, "label"),
  "/label-object/{v}": get("path", size, "label"),
  "/label-number/{v}": get("path", { type: "number" }, "label"),
  "/matrix/{v}": get("path", numbers, "matrix"),
  "/matrix-object/{v}": get("path", size, "matrix"),
  "/id-or-word": get("query", { oneOf: [{ ...text, enum: ["me"] }, { type: "integer" }] }),
  "/range": get("query", { anyOf: [size, { type: "integer" }] }, "deepObject"),
  "/all-or-some": get("query", { anyOf: [{ ...text, pattern: "^all$" }, numbers] }),
  "/one-item": get("query", { type: "array", items: { enum: ["a,b", "c", "d"] } }),
  "/mixed": get("query", { type: "array", items: { anyOf: [{ ...text, format: "uuid" }, { type: "integer" }] } }),
  "/by-kind": get(
    "query",
    { oneOf: [object({ kind: { enum: ["s"] }, n: text }), object({ kind: { enum: ["i"] }, n: { type: "integer" } })] },
    "deepObject",
  ),
  "/label-one/{v}": get("path", { type: "array", items: { type: "number" }, maxItems: 1 }, "label"),
  "/header": get("header", { type: "array", items: { enum: ["a", "b"] } }),
  "/files/{name}.{format}": { get: { parameters: [{ name: "format", in: "path", schema: { enum: ["json"] } }] } },
  "/flag": form({ anyOf: [{ type: "boolean" }, { ...text, enum: [""] }] }),
  "/texts": form({ type: "array", items: text }),
  "/rows": form({ type: "array", items: size }),
};

let sandbox;
let calls = 0;
beforeAll(async () => {
  sandbox = await serve({ args: ["--contracts", (await imported({ "a.json": api(paths) })).out] });
});

async function read(target, init?) {
  const trace = `t${calls++}`;
  const { status } = await fetch(`${sandbox.url}/t/${trace}${target}`, init);
  return [status, (await sandbox.trace(trace)).calls[0].arguments];
}

test.each([
  ["/list?v=1&v=2", [1, 2]],
  ["/list?v=1,2", [1, 2]],
  ["/list?v[]=1", [1]],
  ["/list?v[1]=2&v[0]=1", [1, 2]],
  ["/pipes?v=a,b|c", ["a,b", "c"]],
  ["/object?w=1&unit=2", { w: 1, unit: "2" }],
  ["/object?v=w,1,unit,cm", { w: 1, unit: "cm" }],
  ["/object?v[w]=1", { w: 1 }],
  ['/object?v={"w":1}', { w: 1 }],
  ["/enum?v=1", 1],
  ["/enum?v=2", "2"],
  ["/simple/w=1,unit=cm", { w: 1, unit: "cm" }],
  ["/label/.1.2", [1, 2]],
  ["/label/.1,2", [1, 2]],
  ["/label-object/.unit=sq.m.w=1", { w: 1, unit: "sq.m" }],
  ["/label-number/.1.5", 1.5],
  ["/matrix/;v=1;v=2", [1, 2]],
  ["/matrix-object/;w=1;unit=cm", { w: 1, unit: "cm" }],
  ["/id-or-word?v=me", "me"],
  ["/id-or-word?v=7", 7],
  ["/range?v=7", 7],
  ["/range?v[w]=7", { w: 7 }],
  ["/all-or-some?v=all", "all"],
  ["/all-or-some?v=1,2", [1, 2]],
  ["/one-item?v=a,b", ["a,b"]],
  ["/one-item?v=c,d", ["c", "d"]],
  ["/mixed?v=1,2,3,4,5,6,7,8", [1, 2, 3, 4, 5, 6, 7, 8]],
  ["/by-kind?v[kind]=s&v[n]=1", { kind: "s", n: "1" }],
  ["/by-kind?v[kind]=i&v[n]=1", { kind: "i", n: 1 }],
  ["/label-one/.1.5", [1.5]],
])("%s is read as %j", async (target, v) => {
  expect(await read(target)).toEqual([200, { v }]);
});

test("text that fits no style is refused as it was sent", async () => {
  expect(await read("/object?v=w,1,unit")).toEqual([422, { v: "w,1,unit" }]);
  expect(await read("/list?v=1,x")).toEqual([422, { v: [1, "x"] }]);
});

test("a form keeps the commas of its text and files, and may number its rows", async () => {
  const upload = new FormData();
  upload.append("v", new Blob(["a,b\n1,2"]), "table.csv");
  expect(await read("/texts", { method: "POST", body: upload })).toEqual([200, { v: ["a,b\n1,2"] }]);
  const rows = new URLSearchParams("v[0][w]=1&v[0][unit]=cm&v[1][w]=2");
  expect(await read("/rows", { method: "POST", body: rows })).toEqual([200, { v: [{ w: 1, unit: "cm" }, { w: 2 }] }]);
});

test("a header, a form and a path with two arguments also get the reading that is valid", async () => {
  expect(await read("/header", { headers: { v: "a, b" } })).toEqual([200, { v: ["a", "b"] }]);
  expect(await read("/flag", { method: "POST", body: new URLSearchParams("v=true") })).toEqual([200, { v: true }]);
  expect(await read("/files/a.b.json")).toEqual([200, { name: "a.b", format: "json" }]);
  expect(await read("/files/a.b.xml")).toEqual([422, { name: "a", format: "b.xml" }]);
});
