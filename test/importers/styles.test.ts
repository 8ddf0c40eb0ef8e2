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
