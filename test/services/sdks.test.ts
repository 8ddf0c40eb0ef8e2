// The services' own SDKs, with nothing changed but their address.
import Anthropic from "@anthropic-ai/sdk";
import { Octokit } from "@octokit/core";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import OpenAI from "openai";
import Stripe from "stripe";
import { beforeAll, describe, expect, it } from "vitest";
import { toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";

const object = (properties) => ({ type: "object", required: Object.keys(properties), properties });
const [text, integer] = [{ type: "string" }, { type: "integer" }];
const tool = (tool_name, error_format, path, fields, more = {}) => ({
  tool_name,
  error_format,
  input_schema: object(fields),
  http: { method: "POST", path },
  responses: [{ output: { id: "${id}" } }],
  ...more,
});

const CONTRACTS = [
  tool(
    "charge",
    "stripe",
    "/v1/charges",
    { amount: integer },
    {
      idempotency_key: true,
      responses: [
        { when: "input.amount > `1000`", error: { status: 402, message: "Your card was declined." } },
        { effects: { insert: "charges", value: "${id}" }, output: { id: "${id}" } },
      ],
    },
  ),
  tool("create_issue", "github", "/repos/{owner}/{repo}/issues", { owner: text, repo: text, title: text }),
  tool("complete", "openai", "/v1/chat/completions", { model: text }),
  tool("message", "anthropic", "/v1/messages", { model: text }),
];

let box;
let keys = 0;
beforeAll(async () => {
  box = await serve({ files: { "contracts/all.yaml": CONTRACTS }, args: ["--time-scale", "0"] });
});

const once = (rule) => [{ ...rule, calls: [1] }];
const thrownBy = (calling) => calling.then(() => expect.unreachable("it did not throw")).catch((error) => error);
const statusesIn = async (trace) => (await trace.read()).calls.map(({ delivery }) => delivery.status ?? delivery.kind);

describe("Stripe's SDK", () => {
  // It takes no base path, so the trace is found by its key.
  async function stripeOn(rules, maxNetworkRetries = 0, tools = undefined) {
    const bind = `sk_test_${keys++}`;
    const trace = await box.open({ rules, bind, tools });
    const { hostname: host, port } = new URL(box.url);
    return { trace, stripe: new Stripe(bind, { host, port, protocol: "http", maxNetworkRetries, telemetry: false }) };
  }

  it.each([
    [{ fault: "rate_limit" }, "StripeRateLimitError", 429],
    [{ fault: "token_expiry" }, "StripeAuthenticationError", 401],
    [{ fault: "error", status: 403 }, "StripePermissionError", 403],
    [{ fault: "error", status: 404 }, "StripeInvalidRequestError", 404],
    [{ fault: "service_unavailable" }, "StripeAPIError", 503],
    [{ fault: "outage", status: 500 }, "StripeAPIError", 500],
    [{ fault: "timeout" }, "StripeAPIError", 504],
    [{ fault: "pool_exhausted" }, "StripeAPIError", 503],
    [{ fault: "error_in_200" }, "StripeAPIError", 200],
  ])("meets %j as a %s", async (rule, type, statusCode) => {
    const { stripe } = await stripeOn([rule]);
    const error = await thrownBy(stripe.charges.create({ amount: 5 }));
    expect(error).toBeInstanceOf(Stripe.errors[type]);
    expect(error).toMatchObject({ statusCode, requestId: expect.stringMatching(/^req_\w{12}$/) });
  });

  it("raises its own errors for a decline, a bad call, a reused key and a route that no tool has", async () => {
    const { stripe } = await stripeOn([], 0, ["charge"]);
    expect(await thrownBy(stripe.charges.create({ amount: 5000 }))).toMatchObject({
      type: "StripeCardError",
      code: "card_declined",
      message: expect.stringContaining("Your card was declined."),
    });
    expect(await thrownBy(stripe.charges.create({}))).toMatchObject({
      type: "StripeInvalidRequestError",
      message: expect.stringContaining("/amount is required"),
    });
    await stripe.charges.create({ amount: 5 }, { idempotencyKey: "k" });
    const reused = stripe.charges.create({ amount: 6 }, { idempotencyKey: "k" });
    expect(await thrownBy(reused)).toBeInstanceOf(Stripe.errors.StripeIdempotencyError);
    expect(await thrownBy(stripe.refunds.create({}))).toBeInstanceOf(Stripe.errors.StripeInvalidRequestError);
  });

  it("retries a lost reply under its own key, so that the card is charged once", async () => {
    const { stripe, trace } = await stripeOn(once({ fault: "error", status: 500, phase: "after" }), 2);
    const { id } = await stripe.charges.create({ amount: 5 });
    expect([await statusesIn(trace), (await trace.read()).state.charges]).toEqual([[500, 200], [id]]);
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });
});

describe("Octokit", () => {
  async function octokitOn(rules, retries = false) {
    const trace = await box.open({ rules });
    const fired = [];
    const note = (name) => (waitS) => fired.push([name, waitS]) === 1;
    const octokit = new (Octokit.plugin(retry, throttling))({
      baseUrl: trace.url,
      retry: { enabled: retries, retryAfterBaseValue: 1 },
      throttle: { id: trace.id, onRateLimit: note("quota"), onSecondaryRateLimit: note("burst") },
    });
    const create = (fields = { title: "Disk full" }) => octokit.request("POST /repos/acme/shop/issues", fields);
    return { trace, fired, create };
  }

  it("calls onSecondaryRateLimit for a rate limit, waits and gets through", async () => {
    const { trace, fired, create } = await octokitOn(once({ fault: "rate_limit" }));
    expect((await create()).status).toBe(200);
    expect([fired, await statusesIn(trace)]).toEqual([[["burst", 1]], [429, 200]]);
  });

  it("calls onRateLimit for one with status 403, whose reset time is on the real clock", async () => {
    const { trace, fired, create } = await octokitOn(once({ fault: "rate_limit", status: 403 }));
    expect((await create()).status).toBe(200);
    expect([fired, await statusesIn(trace)]).toEqual([[["quota", expect.any(Number)]], [403, 200]]);
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });

  it("retries a 502, and raises a bad call as GitHub's 422", async () => {
    const { trace, create } = await octokitOn(once({ fault: "error", status: 502 }), true);
    await create();
    expect(await thrownBy(create({}))).toMatchObject({
      name: "HttpError",
      status: 422,
      message: expect.stringMatching(/\/title is required\. - https:\/\/docs\.github\.com/),
    });
    expect(await statusesIn(trace)).toEqual([502, 200, 422]);
  });
});

describe.each([
  {
    Sdk: OpenAI,
    name: "OpenAI",
    base: "/v1",
    ask: (client, model) => client.chat.completions.create({ model, messages: [] }),
    limited: { code: "rate_limit_exceeded", message: "429 Too Many Requests" },
  },
  {
    Sdk: Anthropic,
    name: "Anthropic",
    base: "",
    ask: (client, model) => client.messages.create({ model, messages: [], max_tokens: 1 }),
    limited: { error: { type: "error", error: { type: "rate_limit_error" } } },
  },
])("$name's SDK", ({ Sdk, base, ask, limited }) => {
  async function clientOn(rules, maxRetries = 0) {
    const trace = await box.open({ rules });
    return { trace, client: new Sdk({ baseURL: trace.url + base, apiKey: "test", maxRetries }) };
  }

  it.each([
    [{ fault: "rate_limit" }, "RateLimitError", limited],
    [{ fault: "token_expiry" }, "AuthenticationError", { message: expect.stringContaining("token expired") }],
    [{ fault: "error", status: 404 }, "NotFoundError", {}],
    [{ fault: "outage", status: 529 }, "InternalServerError", { status: 529 }],
  ])("meets %j as a %s", async (rule, type, more) => {
    const error = await thrownBy(ask((await clientOn([rule])).client, "small"));
    expect(error).toBeInstanceOf(Sdk[type]);
    expect(error).toMatchObject({ requestID: expect.stringMatching(/^req_/), ...more });
  });

  it("waits out a 503's Retry-After, and does not retry a bad call", async () => {
    const { trace, client } = await clientOn(once({ fault: "rate_limit", status: 503 }), 2);
    await ask(client, "small");
    expect(await thrownBy(ask(client, 7))).toBeInstanceOf(Sdk.BadRequestError);
    expect(await statusesIn(trace)).toEqual([503, 200, 400]);
  });
});
