import { expect, test } from "vitest";
import { readStream } from "../../src/runner/agents/stream.js";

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
