import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { loadToolset } from "../../src/config/contracts.js";
import { RULES, TABLE } from "../mcp/fault-table.js";
import { argumentsFor } from "../mcp/official-clients.js";
import { MODERN, NOTES, opening, piped, post, request, toolCall } from "../mcp/support.js";
import { folder, ROOT } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { CORPUS, importCorpus } from "./import-support.js";

const SCHEMAS = join(CORPUS, "mcp-schema");
const REVISIONS = readdirSync(SCHEMAS).filter((name) => name.startsWith("20"));
const RESULTS = {
  initialize: "InitializeResult",
  "server/discover": "DiscoverResult",
  "tools/list": "ListToolsResult",
  "tools/call": "CallToolResult",
  ping: "EmptyResult",
};

function checkerOf(revision) {
  const schema = JSON.parse(readFileSync(join(SCHEMAS, revision, "schema.json"), "utf8"));
  const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false }).addSchema(schema, "mcp");
  return (name, value) =>
    ajv.validate(`mcp#/${schema.$defs ? "$defs" : "definitions"}/${name}`, value) ? [] : ajv.errors;
}

let sandbox;
let host;
let contracts;
beforeAll(async () => {
  const paths = [(await importCorpus("github-mcp-server")).out];
  const files = { "all.yaml": { rules: RULES } };
  const args = (...more) => [...more.flatMap((path) => ["--contracts", path]), "--mcp-output-schema"];
  const faulty = [...args(...paths), ...NOTES, "--profile", "all.yaml", "--time-scale", "0"];
  ({ contracts } = loadToolset(paths));
  sandbox = { faulty: await serve({ files, args: faulty }), bundled: await serve({ args: args() }) };
  host = { faulty: piped(["serve", ...faulty], { cwd: folder(files) }), bundled: piped(["serve", ...args()]) };
});

test("the schemas are there", () => expect(REVISIONS).toEqual(["2025-06-18", "2025-11-25", MODERN]));

describe.each(REVISIONS.flatMap((revision) => ["HTTP", "stdio"].map((via) => [revision, via])))(
  "%s, %s",
  (revision, via) => {
    const check = checkerOf(revision);
    let traces = 0;

    /** Each in a trace of its own, so that no fault lingers. */
    async function validReply(which, message) {
      const traceId = `${revision}${via.length}${traces++}`.replaceAll("-", "a").padEnd(32, "f");
      message.params._meta = { ...message.params._meta, traceparent: `00-${traceId}-00000000000000ab-01` };
      const headers = message.method === "initialize" ? {} : { "mcp-protocol-version": revision };
      const reply = (
        await (via === "HTTP" ? post(sandbox[which].url, message, { headers }) : host[which].ask(message))
      ).json();
      expect([reply.id, check("JSONRPCMessage", reply)]).toEqual([message.id, []]);
      if (reply.result) expect(check(RESULTS[message.method], reply.result)).toEqual([]);
      return reply;
    }

    test("the schema can refuse", () => expect(check("CallToolResult", { content: "text" })).not.toEqual([]));

    test.each(["faulty", "bundled"])("connecting, listing and calling the %s tools", async (which) => {
      const { result } = await validReply(which, opening(revision));
      expect(result.supportedVersions ?? [result.protocolVersion]).toContain(revision);
      const tools = which === "bundled" ? loadToolset([join(ROOT, "contracts")]).contracts : contracts;
      const listed = await validReply(which, request("tools/list", {}, revision));
      expect(listed.result.tools.length).toBeGreaterThanOrEqual(tools.length);
      for (const tool of tools)
        expect(await validReply(which, toolCall(tool.tool_name, argumentsFor(tool), revision))).toHaveProperty(
          "result",
        );
    });

    test("mistakes", async () => {
      expect((await validReply("faulty", toolCall("add_note", {}, revision))).result.isError).toBe(true);
      expect((await validReply("faulty", toolCall("nothing", {}, revision))).error.code).toBe(-32602);
      expect((await validReply("faulty", request("prompts/list", {}, revision))).error.code).toBe(-32601);
    });

    test("every fault that leaves the protocol whole", async () => {
      const whole = Object.entries(TABLE).filter(([, row]) => row[via === "HTTP" ? "mcp" : "stdio"].parsed?.jsonrpc);
      expect(whole.length).toBeGreaterThan(20);
      for (const [name] of whole) await validReply("faulty", toolCall("list_notes", { folder: name }, revision));
    });
  },
);
