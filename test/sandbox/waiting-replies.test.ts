// A fault may keep a call waiting for minutes. Each case has more megabytes waiting than the sandbox has heap.
import { expect, it } from "vitest";
import { providerAt } from "../model-api/support.js";
import { until } from "../runner/support.js";
import { http, serve } from "../support/serve.js";

const CALLS = 32;
// With one such character, Node keeps a text at two bytes for each.
const text = "€".padEnd(2 ** 20, "a");
const provider = await providerAt(() => ({ text: "Hello" }));
const box = await serve({
  files: {
    "contracts/note.yaml": { tool_name: "note", input_schema: {}, responses: [{ output: "${input}" }] },
    "contracts/put.yaml": {
      tool_name: "put",
      http: { method: "PUT", path: "/notes" },
      input_schema: {},
      responses: [{ output: {} }],
    },
  },
  args: ["--model-upstream", provider.url],
  env: { NODE_OPTIONS: "--max-old-space-size=64" },
});

const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const overMcp = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "note", arguments: { text } } };
const [hang, delay] = [{ fault: "hang" }, { fault: "latency", ms: 500_000 }];

it.each([
  ["a hung call by name", hang, "POST /tools/note", { text }],
  ["a delayed reply", delay, "POST /tools/note", { text }],
  ["a hung call by its route", hang, "PUT /notes", { text }],
  ["a delayed reply over MCP", delay, "POST /mcp", overMcp],
  ["a hung function", hang, "POST /wrapped/own", { text }],
  ["a hung model", { ...hang, tool: "model_api" }, "POST /model/v1/responses", { model: "m", input: text }],
  ["a delayed stream", { ...delay, tool: "model_api" }, "POST /model/v1/responses", { input: text, stream: true }],
])("%s keeps nothing large in the heap", async (_, rule, route, value) => {
  const [[method, path], body] = [route.split(" "), Buffer.from(JSON.stringify(value))];
  const ended = [];
  for (let count = 0; count < CALLS; count++) {
    const { id, url } = await box.open({ rules: [rule] });
    void http(url + path, { method, headers, body, patienceMs: 500_000 }).then((reply) => ended.push(reply));
    await until(async () => (await box.control(`/api/traces/${id}/status`)).json().calls === 1);
  }
  expect((await box.call("other", "note", { text: "b" })).json()).toEqual({ text: "b" });
  expect(ended).toEqual([]);
});
