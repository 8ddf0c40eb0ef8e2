import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { serve } from "../support/serve.js";

const SUITE = join(ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");

// The suite's other scenarios are about prompts, resources, sampling, logging, or tool results that are not JSON.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-simple-text",
  "tools-call-error",
  "json-schema-2020-12",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const tool = (tool_name, more) => ({
  [`contracts/${tool_name}.yaml`]: { tool_name, description: "A fixture.", input_schema: { type: "object" }, ...more },
});

let sandbox;
beforeAll(async () => {
  const input_schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    $defs: { address: { type: "object", properties: { city: { type: "string" } } } },
    properties: { address: { $ref: "#/$defs/address" } },
    additionalProperties: false,
  };
  const files = {
    ...tool("test_simple_text"),
    ...tool("test_error_handling", { responses: [{ error: { status: 500 } }] }),
    ...tool("json_schema_2020_12_tool", { input_schema }),
  };
  sandbox = await serve({ files });
});

test.each(SCENARIOS)("%s", async (scenario) => {
  const args = [SUITE, "server", "--url", `${sandbox.url}/mcp`, "--scenario", scenario];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: sandbox.cwd });
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
});
