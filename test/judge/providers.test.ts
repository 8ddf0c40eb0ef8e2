// The replies have the shapes that each provider's SDK, docs or issue tracker shows.
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { ModelClient } from "../../src/model/client.js";
import { credentialsFor } from "../../src/model/endpoint.js";
import { waitAskedFor } from "../../src/model/trouble.js";
import { attemptWith, judgeAt, opinion, refuses, says } from "./support.js";

const sends =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));
const counts = (prompt_tokens) => sends(200, { choices: [{ message: { content: "1" } }], usage: { prompt_tokens } });
const retryIn = (retryDelay) => [{ error: { message: "Quota exceeded", details: [{ retryDelay }] } }];

async function clientAt(...replies) {
  const { url, requests } = await judgeAt(...replies);
  const client = new ModelClient({ role: "user", url, model: "m", timeoutMs: 50_000 });
  const ask = (user = "Ask.") =>
    client.ask({ system: "Be brief.", user, format: { name: "n", schema: z.object({}) }, read: JSON.parse });
  return { ask, requests };
}

const NO_TEMPERATURE = refuses(400, "Unsupported value: 'temperature' does not support 0 with this model.");
const NO_SYSTEM = sends(400, [{ error: { message: "Developer instruction is not enabled for models/gemma" } }]);

describe.concurrent("a part of the request that the model refuses", () => {
  it("is left out from then on, and the rest stays", async () => {
    const { ask, requests } = await clientAt(NO_TEMPERATURE, says("1"));
    expect([(await ask()).value, (await ask()).value]).toEqual([1, 1]);
    expect(requests.map(({ temperature }) => temperature)).toEqual([0, undefined, undefined]);
    expect(requests.every(({ response_format }) => response_format)).toBe(true);
  });

  it("may be each of them in turn", async () => {
    const { ask, requests } = await clientAt(NO_SYSTEM, refuses(422), NO_TEMPERATURE, says("x"), says("1"));
    expect((await ask()).value).toBe(1);
    const { headers: _, ...last } = requests[3];
    expect(last).toEqual({ model: "m", messages: [{ role: "user", content: "Be brief.\n\nAsk." }] });
  });

  it("is sent again where leaving it out did not help", async () => {
    const { ask, requests } = await clientAt(refuses(400), refuses(400), says("1"));
    expect([(await ask()).problem, (await ask()).value]).toEqual(['HTTP 400: "No"', 1]);
    expect(requests.map((request) => "response_format" in request)).toEqual([true, false, true]);
  });
});

describe.concurrent("a rate limit", () => {
  it.each([
    [{ "retry-after-ms": "1500.5", "retry-after": "2" }, {}, 1500.5],
    [{ "retry-after-ms": "soon", "retry-after": "2" }, {}, 2000],
    [{}, retryIn("17.5s"), 17_500],
    [{ "retry-after-ms": "-1" }, {}, undefined],
  ])("with %j and %j asks for %s ms", (headers, body, ms) => {
    expect(waitAskedFor(headers, JSON.stringify(body, null, 2))).toBe(ms);
  });

  it("is waited out six times, besides the bad replies", async () => {
    const limits = [sends(429, {}, { "retry-after-ms": "1" }), sends(429, retryIn("0.001s")), refuses(429)];
    const { ask } = await clientAt(...limits, says("x"), refuses(500), ...limits, says("1"));
    expect((await ask()).value).toBe(1);
  });

  it("that never ends is not waited for by every prompt", async () => {
    const { ask, requests } = await clientAt(refuses(429, "Slow down"));
    const results = [await ask(), await ask(), await ask(), await ask()];
    expect(results[0].problem).toBe('7 rate-limited replies from the user. The last: HTTP 429: "Slow down"');
    expect([results[3].problem, requests.length]).toEqual([expect.stringContaining("was not asked"), 21]);
  });
});

describe.concurrent("what asking again cannot mend", () => {
  it.each([
    [sends(429, retryIn("3600s")), 'HTTP 429: "Quota exceeded". It asks for a wait of over a minute'],
    [sends(429, {}, { "retry-after-ms": "90000" }), "over a minute"],
    [sends(429, { error: { message: "Over quota", code: "insufficient_quota" } }), "no credit left"],
    [sends(400, { error: { message: "Filtered", code: "content_filter" } }), "filter refused the prompt"],
    [sends(400, { error: { message: "Too long", code: "context_length_exceeded" } }), "a longer context"],
    [sends(400, { error: { message: "Too long", type: "exceed_context_size_error" } }), "a longer context"],
    [sends(200, { choices: [{ message: { content: null, refusal: "I can't." } }] }), `the model refused: "I can't."`],
    [sends(200, { choices: [{ finish_reason: "content_filter: RECITATION" }] }), "withheld the reply"],
    [says("1", "content_filter"), "withheld the reply"],
    [says("", "refusal"), "withheld the reply"],
  ])("is asked once, and named (%#)", async (reply, problem) => {
    const { ask, requests } = await clientAt(reply);
    expect([(await ask()).problem, requests.length]).toEqual([expect.stringContaining(problem), 1]);
  });

  it("includes a prompt that the server cut without a word", async () => {
    const long = "word ".repeat(5000);
    const { ask, requests } = await clientAt(counts(2050), counts(5010), counts(0));
    expect((await ask(long)).problem).toMatch(/read only 2050 tokens .* OLLAMA_CONTEXT_LENGTH/);
    expect([(await ask(long)).value, (await ask(long)).value, requests.length]).toEqual([1, 1, 3]);
  });
});

describe.concurrent("thoughts", () => {
  it.each([
    ["<think>2</think>1", 1],
    ["Perhaps 2.\n</think>\n\n1", 1],
    ["<thought>2</thought>1", 1],
    ['"It wrote </think> 2"', "It wrote </think> 2"],
    ["<think>2", undefined],
  ])("in %j leave %j", async (content, value) => {
    expect((await (await clientAt(says(content))).ask()).value).toBe(value);
  });
});

describe.concurrent("the key", () => {
  it.each([
    ["https://mine.openai.azure.com/openai/v1/chat/completions", "k", { "api-key": "k" }],
    ["https://mine.openai.azure.com/openai/v1/chat/completions", "eyJ0.e30.x", { authorization: "Bearer eyJ0.e30.x" }],
    ["https://api.anthropic.com/v1/chat/completions", "k", { authorization: "Bearer k" }],
    ["https://generativelanguage.googleapis.com/v1beta/openai/chat/completions", "k", { authorization: "Bearer k" }],
  ])("at %s, %s goes as %j", (url, key, headers) => {
    expect(credentialsFor(new URL(url), key)).toEqual(headers);
  });

  it("reaches an Azure deployment, with the query of its URL", async () => {
    const judge = await judgeAt(NO_TEMPERATURE, says(opinion()));
    const url = judge.url.replace("/v1", "/openai/deployments/mine?api-version=2024-10-21");
    const flags = ["--judge-url", url, "--judge-model", "mine"];
    const { attempt } = await attemptWith({}, { flags, env: { TOOLQUAKE_JUDGE_KEY: "azure-key" } });
    expect(attempt.judge.overall).toBe(0.82);
    expect(judge.paths[1]).toBe("/openai/deployments/mine/chat/completions?api-version=2024-10-21");
    expect([judge.requests[1].headers["api-key"], judge.requests[1].headers.authorization]).toEqual([
      "azure-key",
      undefined,
    ]);
  });
});
