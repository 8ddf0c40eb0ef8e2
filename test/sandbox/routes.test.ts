import { beforeAll, describe, expect, it } from "vitest";
import { http, serve } from "../support/serve.js";

const echo = (tool_name, route, properties, more = {}) => ({
  tool_name,
  http: route,
  input_schema: { type: "object", properties, ...more },
  responses: [{ output: { tool: tool_name, got: "${input}" } }],
});
const [text, integer] = [{ type: "string" }, { type: "integer" }];

const CONTRACTS = [
  echo(
    "get_pet",
    { method: "get", path: "/v1/pets/{id}" },
    { id: integer, full: { type: "boolean" }, tags: { type: "array", items: integer }, zip: text },
  ),
  echo("my_pets", { method: "GET", path: "/v1/pets/mine" }, {}),
  echo(
    "add_pet",
    { method: "POST", path: "/v1/owners/{owner}/pets", status: 201, query: "dry", headers: "X-Shop" },
    { owner: text, dry: { type: "boolean" }, "X-Shop": integer, pet: { $ref: "#/$defs/pet" }, age: integer },
    { $defs: { pet: text } },
  ),
  echo("add_many", { method: "PUT", path: "/v1/pets", body: "pets" }, { pets: { type: "array" } }),
  echo("drop_pet", { method: "DELETE", path: "/v1/pets/{id}", status: 204 }, { id: integer }),
  { tool_name: "plain", input_schema: { type: "object" } },
];

let box;
beforeAll(async () => {
  box = await serve({ files: { "contracts/pets.yaml": CONTRACTS } });
});
const ask = (method, path, options = {}) => http(`${box.url}/t/routes${path}`, { method, ...options });

describe("a contract's own route", () => {
  it("types path and query values by the schema", async () => {
    const { got } = (await ask("GET", "/v1/pets/7?full=true&tags=1&tags=2&zip=01234")).json();
    expect(got).toEqual({ id: 7, full: true, tags: [1, 2], zip: "01234" });
    expect((await ask("GET", "/v1/pets/seven")).json().errors).toEqual([
      { pointer: "/id", message: "must be integer" },
    ]);
  });

  it("prefers a fixed segment to an argument", async () => {
    expect((await ask("GET", "/v1/pets/mine/")).json().tool).toBe("my_pets");
  });

  it.each([
    ["application/json", '{"pet": "Rex", "age": 3}'],
    ["application/x-www-form-urlencoded", "pet=Rex&age=3"],
  ])("joins path, query, header and a body of %s, and gives the API's status", async (type, body) => {
    const reply = await ask("POST", "/v1/owners/a%2Fb/pets?dry=false", {
      body,
      headers: { "content-type": type, "x-shop": "4" },
    });
    expect([reply.status, reply.json().got]).toEqual([
      201,
      { owner: "a/b", dry: false, "X-Shop": 4, pet: "Rex", age: 3 },
    ]);
  });

  it("takes a list as the body, and sends none with 204", async () => {
    expect((await ask("PUT", "/v1/pets", { body: [1] })).json().got).toEqual({ pets: [1] });
    expect(await ask("DELETE", "/v1/pets/1")).toMatchObject({ status: 204, text: "" });
    expect((await box.call("routes", "drop_pet", { id: 1 })).status).toBe(200);
  });

  it("records a request for a route that no tool has", async () => {
    expect((await ask("GET", "/v2/pets")).status).toBe(404);
    expect((await box.trace("routes")).calls.at(-1)).toMatchObject({ tool: "GET /v2/pets", invalid: "unknown_tool" });
  });

  it("meets the same faults as the call by name", async () => {
    const rules = [{ fault: "error", probability: 0.5 }];
    const [byName, byRoute] = [await box.open({ seed: "s", rules }), await box.open({ seed: "s", rules })];
    const statuses = [];
    for (let id = 0; id < 12; id++) {
      statuses.push((await byName.call("get_pet", { id })).status);
      expect((await http(`${byRoute.url}/v1/pets/${id}`, { method: "GET" })).status).toBe(statuses.at(-1));
    }
    expect(new Set(statuses)).toEqual(new Set([200, 503]));
  });
});

describe("GET /openapi.json", () => {
  it("describes each tool at its route, under the trace's own URL", async () => {
    const { servers, paths, components } = (await ask("GET", "/openapi.json")).json();
    expect(servers).toEqual([{ url: `${box.url}/t/routes` }]);
    expect(paths["/tools/plain"].post.operationId).toBe("plain");
    const { parameters, requestBody, responses } = paths["/v1/owners/{owner}/pets"].post;
    expect(parameters.map((parameter) => `${parameter.in} ${parameter.name}`)).toEqual([
      "path owner",
      "query dry",
      "header X-Shop",
    ]);
    expect(requestBody.content["application/json"].schema.properties).toEqual({
      pet: { $ref: "#/components/schemas/add_pet.input/$defs/pet" },
      age: integer,
    });
    expect(components.schemas["add_pet.input"].$defs.pet).toEqual(text);
    expect(Object.keys(responses)).toEqual(["201", "422"]);
  });
});
