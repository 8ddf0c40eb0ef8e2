import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readStream } from "../../src/runner/agents/stream.js";
import { agentAt, project } from "./support.js";

async function* after(event) {
  yield `data: {"type":"text-delta","delta":"Hello"}\n\n${event}\n\n`;
}

test.each([
  'data: {"type":"reasoning-delta","delta":"hmm"}',
  'event: response.function_call_arguments.delta\ndata: {"delta":"{}"}',
  'data: {"type":"tool_result","content":"sent"}',
  'event: tool_end\ndata: {"output":"sent"}',
])("%j is no part of the answer", async (event) => {
  expect((await readStream(after(event))).answer.final).toBe("Hello");
});

test("an event of the type error is a crash", async () => {
  await expect(readStream(after('data: {"type":"error","errorText":"boom"}'))).rejects.toThrow("boom");
});

// No sample is from a live model. The ai-sdk ones are what `streamText` of ai 6.0.347 sends over its mock model. The ag-ui
// ones are as @ag-ui/encoder 1.0.5 writes them, and @ag-ui/client read them. The others were written by a model, and read one
// step at a time by openai 6.49.0 and @anthropic-ai/sdk 1.25.0. said.json has the texts and summed counts that these gave.
const sample = (name) => readFileSync(join(import.meta.dirname, "streams", name), "utf8");
const SAID = Object.entries(JSON.parse(sample("said.json")));
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

/** The turns of a run whose agent sends these streams, one in each attempt. */
async function turnsOf(streams) {
  const agent = await agentAt(
    (_, response, nth) => void response.writeHead(200, { "content-type": "text/event-stream" }).end(streams[nth - 1]),
  );
  const { run, show } = project({ faults: [], expected_state: [] });
  const { attempts } = (await run("--agent", agent.url, "--repeat", String(streams.length))).json();
  const turns = [];
  for (const { trace_id } of attempts) turns.push((await show(trace_id)).turns[0]);
  return turns;
}

test("each library's stream is read as that library reads it", { timeout: 120_000 }, async () => {
  const turns = await turnsOf(SAID.map(([name]) => sample(`${name}.sse`)));
  for (const [index, [name, said]] of SAID.entries()) {
    const { answer, usage, failure } = turns[index];
    const read = failure
      ? { [failure.kind]: failure.message }
      : { first_complete: answer.first_complete, final: answer.final, usage };
    expect.soft(read, name).toEqual(said.error ? { crash: expect.stringContaining(said.error) } : said);
  }
});

test("a sample reads the same wherever it is cut", async () => {
  const texts = SAID.filter(([, { error }]) => !error).map(([name]) => sample(`${name}.sse`));
  const cut = async (text, size) => {
    expect(await readStream(text.match(new RegExp(`.{1,${size}}`, "gs")))).toEqual(await readStream([text]));
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...texts), fc.integer({ min: 1, max: 300 }), cut), { seed: 1 });
});

test("40,000 tokens are an answer, though their events are over 8 MiB", async () => {
  const stream = sse({ id: "c".repeat(200), choices: [{ index: 0, delta: { content: "word " } }] }).repeat(40_000);
  expect(stream.length).toBeGreaterThan(8 * 2 ** 20);
  expect((await turnsOf([stream]))[0].answer?.final.length).toBe(200_000);
});

test.each([
  ["text", sse({ delta: "x".repeat(65_536) })],
  ["line", "x".repeat(65_536)],
  ["event", `data: ${"x".repeat(65_536)}\n`],
])("an endless %s is refused at the limit", async (_, piece) => {
  function* endless() {
    for (;;) yield piece;
  }
  await expect(readStream(endless())).rejects.toThrow("8 MiB");
});

test.each([
  [{ type: "abort" }],
  [{ type: "finish", finishReason: "error" }],
  [{ type: "finish-step", finishReason: "error" }],
])("%j is a crash", async (event) => {
  await expect(readStream(after(sse(event)))).rejects.toThrow(event.type);
});

const message = (delta) => [
  { type: "response.output_item.added", item: { type: "message" } },
  { type: "response.output_text.delta", delta },
];

test.each([
  [
    "a last step with no text",
    [{ type: "start-step" }, { delta: "Paid" }, { type: "start-step" }, { delta: "\n" }],
    "Paid",
  ],
  ["a step that is begun again", [{ delta: "Pai" }, { type: "reset-step" }, { delta: "Paid" }], "Paid"],
  [
    "nothing but a whole response",
    [{ type: "response.completed", response: { output: [{ type: "message", content: [{ text: "Paid" }] }] } }],
    "Paid",
  ],
  ["two messages of one response", [...message("Paid."), ...message("Bye.")], "Paid.\n\nBye."],
  ["sound and code", [...message("Paid"), { type: "response.audio.delta", delta: "UklG" }], "Paid"],
  ["a second choice", [0, 1].map((index) => ({ choices: [{ index, delta: { content: `No. ${index}` } }] })), "No. 0"],
  ["an id for each chunk", ["Pa", "id"].map((id) => ({ id, choices: [{ delta: { content: id } }] })), "Paid"],
  [
    "events of its own with a library's names",
    [
      { type: "message_delta", delta: "Pa" },
      { type: "response.delta", delta: "id" },
    ],
    "Paid",
  ],
  ["an output in a library's event", [{ delta: "Pa" }, { type: "finish", output: "Paid" }], "Paid"],
])("the answer is found in a stream with %s", async (_, events, final) => {
  expect((await readStream([sse(...events)])).answer.final).toBe(final);
});

test("a count that grows with each chunk is not added up", async () => {
  const chunks = [1, 2, 3].map((completion_tokens) => ({
    choices: [{ delta: { content: "a" } }],
    usage: { prompt_tokens: 9, completion_tokens },
  }));
  expect((await readStream([sse(...chunks)])).usage).toEqual({ input_tokens: 9, output_tokens: 3 });
});
