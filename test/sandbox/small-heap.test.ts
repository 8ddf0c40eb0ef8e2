// Each case has more megabytes waiting than the sandbox has heap.
import { connect } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { providerAt } from "../model-api/support.js";
import { until } from "../runner/support.js";
import { http, serve } from "../support/serve.js";

const CALLS = 84;
// With one such character, Node keeps a text at two bytes for each.
const text = "€".padEnd(2 ** 19, "a");
const provider = await providerAt(() => ({ text: "Hello" }));
const box = await serve({
  files: {
    "contracts/note.yaml": { tool_name: "note", input_schema: {}, responses: [{ output: "${input}" }] },
    "contracts/read.json": JSON.stringify({
      tool_name: "read",
      input_schema: {},
      responses: [{ output: `\${id}${text}` }],
    }),
    "contracts/put.yaml": {
      tool_name: "put",
      http: { method: "PUT", path: "/notes" },
      input_schema: {},
      responses: [{ output: {} }],
    },
  },
  args: ["--model-upstream", provider.url],
  env: { NODE_OPTIONS: "--max-old-space-size=96" },
});

const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const overMcp = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "note", arguments: { text } } };
const stillAnswers = async () => expect((await box.call("other", "note", { text: "b" })).json()).toEqual({ text: "b" });
const callsOf = async (id) => (await box.control(`/api/traces/${id}/status`)).json().calls;
const [hang, delay] = [{ fault: "hang" }, { fault: "latency", ms: 500_000 }];

it.each([
  ["a delayed reply", delay, "POST /tools/note", { text }],
  ["a hung call by its route", hang, "PUT /notes", { text }],
  ["a delayed reply over MCP", delay, "POST /mcp", overMcp],
  ["a hung function", hang, "POST /wrapped/own", { text }],
  ["a delayed stream", { ...delay, tool: "model_api" }, "POST /model/v1/responses", { input: text, stream: true }],
])("%s keeps nothing large in the heap", async (_, rule, route, value) => {
  const [[method, path], body] = [route.split(" "), Buffer.from(JSON.stringify(value))];
  const ended = [];
  for (let count = 0; count < CALLS; count++) {
    const { id, url } = await box.open({ rules: [rule] });
    void http(url + path, { method, headers, body, patienceMs: 500_000 }).then((reply) => ended.push(reply));
    await until(async () => (await callsOf(id)) === 1);
  }
  await stillAnswers();
  expect(ended).toEqual([]);
});

it("answers a burst of calls whose large replies nobody reads", async () => {
  const { id } = await box.open();
  const socket = connect(new URL(box.url).port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => socket.destroy());
  socket.write(`POST /t/${id}/tools/read HTTP/1.1\r\nhost: localhost\r\ncontent-length: 0\r\n\r\n`.repeat(CALLS));
  await until(async () => (await callsOf(id)) === CALLS);
  await stillAnswers();
});

it("forgets the arguments of functions that are still running, and takes their results all the same", async () => {
  const begin = (id) => http(`${box.url}/t/${id}/wrapped/own`, { body: { text } });
  const { run } = (await begin("running-0")).json();
  for (let count = 1; count < CALLS; count++) expect((await begin(`running-${count}`)).status).toBe(200);
  expect((await http(`${box.url}/wrapped/own/${run}`, { body: "7" })).json()).toEqual({ own: true });
  expect((await box.trace("running-0")).calls[0].result.output).toBe(7);
});

it("counts them against their trace's limit until they return", async () => {
  const { url } = await box.open();
  const begin = () => http(`${url}/wrapped/own`, { body: { text } });
  const replies = [await begin()];
  while (replies.at(-1).status === 200) replies.push(await begin());
  expect(replies.at(-1).headers["x-toolquake-error"]).toBe("trace_full");
  await http(`${url}/wrapped/own/${replies[0].json().run}`, { body: "7" });
  expect((await begin()).status).toBe(200);
});
