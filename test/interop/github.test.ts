import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, it } from "vitest";
import { GitHub } from "../../src/senders/github.js";
import { standIn, TOKEN } from "../compare/github.js";

const FILE = join(import.meta.dirname, "node_modules/.apart/package/generated/api.github.com.json");
// OpenAPI 3.0 has `nullable` where there is no `type` too, which Ajv refuses.
const description = JSON.parse(readFileSync(FILE, "utf8"), (_, value) =>
  value?.nullable === true && !value.type ? { anyOf: [{ type: "null" }, { ...value, nullable: undefined }] } : value,
);
const resolved = (part) =>
  part.$ref
    ?.split("/")
    .slice(1)
    .reduce((parent, key) => parent[key], description) ?? part;

function errorsIn(schema, value, options = {}) {
  const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, logger: false, ...options }));
  const validate = ajv.compile({ ...schema, components: { schemas: description.components.schemas } });
  return validate(value) ? [] : validate.errors;
}

it("every request of the client, and every reply of the stand-in, is as GitHub describes it", async () => {
  const github = await standIn();
  const client = new GitHub({ apiUrl: github.url, name: "acme/agent", token: TOKEN, note() {} });
  for (let count = 0; count < 101; count++) github.add({});
  await client.create({ title: "Agent fails loop", body: "Evidence", labels: ["toolquake"] });
  for await (const _ of client.issues());
  await client.read(102);
  await expect(client.read(103)).rejects.toThrow("404");

  expect(github.exchanges.map(({ reply }) => reply[0])).toEqual([201, 200, 200, 200, 404]);
  for (const { request, reply } of github.exchanges) {
    const path = request.url.pathname.replace("acme/agent", "{owner}/{repo}").replace(/\d+$/, "{issue_number}");
    const { parameters, requestBody, responses } = description.paths[path][request.method.toLowerCase()];
    const query = parameters.map(resolved).filter((parameter) => parameter.in === "query");
    const properties = Object.fromEntries(query.map(({ name, schema }) => [name, schema]));
    const asked = Object.fromEntries(request.url.searchParams);
    expect(errorsIn({ properties, additionalProperties: false }, asked, { coerceTypes: true })).toEqual([]);
    const schemaOf = (part) => resolved(part).content["application/json"].schema;
    if (requestBody)
      expect(errorsIn({ ...schemaOf(requestBody), additionalProperties: false }, JSON.parse(request.bytes))).toEqual(
        [],
      );
    expect(errorsIn(schemaOf(responses[reply[0]]), reply[1])).toEqual([]);
    if (reply[0] < 300) expect(errorsIn(schemaOf(responses[reply[0]]), [{}])).not.toEqual([]);
  }
}, 300_000);
