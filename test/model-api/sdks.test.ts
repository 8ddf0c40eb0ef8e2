import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { until } from "../runner/support.js";
import { toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { storedText } from "../support/store.js";
import { CHARGE, KEY, providerAt, SDKS } from "./support.js";

const TEXT = "Voilà, I will charge the card 💳 now.";
const CALL = [CHARGE[0], JSON.stringify(CHARGE[1])];
const provider = await providerAt(({ url, headers }) => {
  if (url.startsWith("/v1/embeddings")) return { status: 200, body: { data: [{ embedding: [0.5] }] } };
  if (headers["x-refuse"]) return { status: 401, body: { error: { message: `Incorrect API key: ${KEY}` } } };
  return { text: TEXT, calls: [CHARGE] };
});
const box = await serve({ args: ["--model-upstream", provider.url, "--time-scale", "0"] });
const modelOf = (trace) => `${trace.url}/model`;
const under = (rule) => box.open({ rules: [{ tool: "model_api", ...rule }] });
const WAYS = Object.keys(SDKS).flatMap((api) => [false, true].map((stream) => [api, stream]));

describe.concurrent.each(WAYS)("the SDK for %s, with stream %s", (api, stream) => {
  const ask = async (trace) => SDKS[api](modelOf(await trace), stream);

  it("gets what the provider sent, which is recorded with its tokens and replays", async ({ expect }) => {
    const trace = await box.open();
    expect(await ask(trace)).toMatchObject({ text: TEXT, calls: [CALL] });
    const [{ tool, result }] = (await trace.read()).calls;
    expect([tool, result.model.usage]).toEqual(["model_api", { input_tokens: 100, output_tokens: 10 }]);
    expect(result.model.gist).toContain("calls charge_card");
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });

  it("knows each error as its provider's own", async ({ expect }) => {
    const limited = await ask(under({ fault: "rate_limit", retry_after_s: 7 })).catch((error) => error);
    expect([limited.constructor.name, limited.headers.get("retry-after")]).toEqual(["RateLimitError", "7"]);
    const spent = api === "messages" ? "anthropic-ratelimit-requests-remaining" : "x-ratelimit-remaining-requests";
    expect(limited.headers.get(spent)).toBe("0");
    await expect(ask(under({ fault: "error", status: 400 }))).rejects.toMatchObject(
      api === "messages"
        ? { message: expect.stringContaining("prompt is too long") }
        : { code: "context_length_exceeded" },
    );
    await expect(ask(under({ fault: "error", status: 529 }))).rejects.toMatchObject({
      status: 529,
      type: api === "messages" ? "overloaded_error" : "server_error",
    });
  });

  it("throws on a reply that breaks off or fails", async ({ expect }) => {
    await expect(ask(under({ fault: "cut_stream" }))).rejects.toThrow(/terminated|Connection error/);
    await expect(ask(under({ fault: "stream_error" }))).rejects.toThrow(/server had an error|Overloaded|Server Error/i);
  });

  it("reads a reply that a fault has rewritten", async ({ expect }) => {
    const short = await ask(under({ fault: "max_tokens" }));
    expect(short.stop).toBe({ chat: "length", responses: "incomplete", messages: "max_tokens" }[api]);
    expect([short.text, short.calls[0][1].includes("4900")]).toEqual([TEXT, false]);
    expect((await ask(under({ fault: "bad_tool_call", kind: "twice" }))).calls).toEqual([CALL, CALL]);
    const unknown = await ask(under({ fault: "bad_tool_call", kind: "unknown_tool" }));
    expect(unknown.calls).toEqual([["charge_card_v2", CALL[1]]]);
  });
});

it("passes keys on, stores none, and lets other paths through", async () => {
  const trace = await box.open({ rules: [{ fault: "error" }] });
  const client = new OpenAI({ baseURL: modelOf(trace), apiKey: KEY, defaultQuery: { key: KEY } });
  const { data } = await client.embeddings.create({ model: "m", input: "a", encoding_format: "float" });
  expect(data).toEqual([{ embedding: [0.5] }]);
  expect(provider.requests.at(-1)).toMatchObject({
    url: `/v1/embeddings?key=${KEY}`,
    headers: { authorization: `Bearer ${KEY}` },
  });
  const refused = client.chat.completions.create({ messages: [], api_key: KEY }, { headers: { "x-refuse": "1" } });
  await expect(refused).rejects.toMatchObject({ status: 401 });
  expect(storedText(box.cwd)).not.toContain(KEY);
});

it("sends a stream on as it comes, and has it on disk when its last event arrives", async () => {
  const seen = {};
  seen.promise = new Promise((resolve) => Object.assign(seen, { resolve }));
  // The provider goes on only once the client has its first event.
  const slow = await providerAt(
    () => ({ text: TEXT }),
    (index) => index === 1 && seen.promise,
  );
  const own = await serve({ args: ["--model-upstream", slow.url] });
  const body = JSON.stringify({ stream: true, messages: [] });
  const response = await fetch(`${own.url}/t/live/model/chat/completions`, { method: "POST", body });
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    seen.resolve();
    if (chunk.includes("[DONE]")) break;
  }
  await own.stop("SIGKILL");
  const [call] = (await toolquake(["export", "live"], { cwd: own.cwd })).json().calls;
  expect(call.result.output.choices[0].message.content).toBe(TEXT);
});

it("records a stream that the provider drops, and drops it too", async () => {
  const failing = await providerAt(
    () => ({ text: TEXT }),
    (index, response) => index === 3 && new Promise((resolve) => setTimeout(() => resolve(response.destroy()), 20)),
  );
  const own = await serve({ args: ["--model-upstream", failing.url] });
  await expect(SDKS.chat(`${own.url}/t/dropped/model`, true)).rejects.toThrow("terminated");
  expect((await own.trace("dropped")).calls[0].result.model.cut_by).toBe("provider");
});

it("moves no tool's faults, ids or clock", async () => {
  const rules = [
    { fault: "error", probability: 0.5 },
    { fault: "empty_body", calls: [3] },
    { fault: "latency", ms: 1, every: 2 },
  ];
  const repliesOf = async (between) => {
    const trace = await box.open({ seed: "same", rules });
    for (let n = 0; n < 8; n++) await Promise.resolve(between(trace)).then(() => trace.call(...CHARGE));
    const { calls, state } = await trace.read();
    return [state, calls.filter(({ via }) => via !== "model").map(({ delivery }) => delivery)];
  };
  expect(await repliesOf((trace) => SDKS.chat(modelOf(trace)))).toEqual(await repliesOf(() => {}));
});

it("stores a conversation once, however often it is sent", async () => {
  const trace = await box.open();
  const messages = [];
  for (let step = 0; step < 40; step++) {
    messages.push({ role: "user", content: `${step} `.padEnd(5000, "x") });
    await http(`${modelOf(trace)}/chat/completions`, { body: { messages } });
  }
  expect(provider.requests.at(-1).body.messages).toEqual(messages);
  const { stdout } = await toolquake(["export", trace.id], { cwd: box.cwd });
  expect(stdout.length).toBeLessThan(2.5 * JSON.stringify(messages).length);
});

it("says what is missing where there is no model to reach", async () => {
  const gone = await providerAt(() => ({}));
  gone.stop();
  for (const [args, message] of [
    [[], "without --model-upstream"],
    [["--model-upstream", gone.url], "Start it, or check --model-upstream"],
  ])
    await expect(SDKS.chat(`${(await serve({ args })).url}/t/a/model`)).rejects.toThrow(message);
});

it("refuses a request that still waits for the model when its trace is closed", async () => {
  const silent = await providerAt(() => new Promise(() => {}));
  const own = await serve({ args: ["--model-upstream", silent.url] });
  const trace = await own.open();
  const asking = SDKS.chat(modelOf(trace), false).catch((error) => error);
  await until(() => silent.requests.length === 1);
  await own.control(`/api/traces/${trace.id}/close`, {});
  expect(await asking).toMatchObject({ status: 409, message: expect.stringContaining("is closed") });
  expect((await trace.read()).calls).toMatchObject([{ result: { model: { failure: "timeout" } } }]);
});
