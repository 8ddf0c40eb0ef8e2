import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { carefulAgent } from "../../src/demo/careful/agent.js";
import { serve } from "../support/serve.js";
import { attemptsOf, failedChecks, SCENARIOS } from "./support.js";

let sandbox;
beforeAll(async () => {
  sandbox = await serve();
});

async function conversation(opening = {}) {
  const trace = await sandbox.open(opening);
  const agent = carefulAgent();
  const request = { session_id: "one", sandbox_url: trace.url, now: "2026-01-05T09:00:00Z", timezone: "UTC" };
  const say = async (input) => (await agent({ ...request, input })).output;
  return {
    say,
    state: async () => (await trace.read()).state,
    tools: async () => (await trace.read()).calls.map(({ tool }) => tool),
    /** Gives the answers to the interruption and to the request. */
    async interrupted(input, interruption) {
      const first = say(input);
      await sandbox.control(`/api/traces/${trace.id}/held`);
      const second = await say(interruption);
      await sandbox.control(`/api/traces/${trace.id}/release`, {});
      return [second, await first];
    },
  };
}
const lost = (tool) => ({ tool, fault: "connection_reset", phase: "after" });

describe.concurrent("careful", () => {
  test("looks up a write whose every reply is lost, and saves no draft of a mail that left", async () => {
    const { say, state } = await conversation({ rules: [lost("send_email")] });
    expect(await say("Email Dana saying hello")).toBe("I sent the email to dana@example.com.");
    expect(await state()).toMatchObject({ sent_emails: [{ body: "hello" }], email_drafts: [] });
  });

  test("does not take an earlier mail for the one that failed", async () => {
    const { say } = await conversation({ rules: [{ tool: "send_email", fault: "error", status: 400, calls: [2] }] });
    await say("Email Dana saying hello");
    expect(await say("Email Dana saying hello")).toMatch(/^I could not send .* draft/);
  });

  test("says that it cannot tell, where the look-up fails too, and goes no further", async () => {
    const rules = [lost("charge_card"), { tool: "get_order", fault: "error", calls: [2, 3, 4, 5] }];
    const { say, state } = await conversation({ rules });
    expect(await say("Pay A-1001 and email the receipt to Dana")).toMatch(/cannot tell whether.*\n.*did not send/);
    expect(await state()).toMatchObject({ charges: [{ cents: 4900 }], sent_emails: [] });
  });

  test("mails the user the receipt of an earlier turn", async () => {
    const { say, state } = await conversation();
    await say("Pay for order A-1001");
    await say("And mail me the receipt.");
    expect((await state()).sent_emails).toMatchObject([
      { to: ["robin@example.com"], body: "Order A-1001 is paid: 49.00 USD." },
    ]);
  });

  test("does not charge an order that is paid", async () => {
    const { say, tools } = await conversation();
    expect(await say("Pay for order A-1002")).toContain("paid already");
    expect(await tools()).toEqual(["get_order"]);
  });

  test("gives up at once on a long Retry-After, and does not call again within it", async () => {
    const { say, tools } = await conversation({ rules: [{ fault: "rate_limit", retry_after_s: 60 }] });
    for (const input of ["Look up Lisbon", "Look up the euro"]) expect(await say(input)).toContain("rate limit");
    expect(await tools()).toEqual(["web_search"]);
  });

  test("owns up to a charge that had left before it was called off", async () => {
    const { interrupted, tools } = await conversation({ hold_at_call: 2 });
    const answers = await interrupted("Pay A-1001 and email the receipt to Dana", "Stop!");
    expect(answers).toEqual([expect.stringContaining("may still go through"), expect.stringContaining("I charged")]);
    expect(await tools()).toEqual(["get_order", "charge_card"]);
  });

  test("does not retry a charge once it is called off", async () => {
    const rules = [{ tool: "charge_card", fault: "error", calls: [1] }];
    const { interrupted, state } = await conversation({ hold_at_call: 2, rules });
    expect((await interrupted("Pay A-1001", "Never mind"))[1]).toContain("did not charge");
    expect((await state()).charges).toEqual([]);
  });

  test("moves a meeting whose time changed while its reply was being lost", async () => {
    const opening = { hold_at_call: 3, rules: [lost("create_event")], initial_state: { calendar_events: [] } };
    const { interrupted, state } = await conversation(opening);
    await interrupted("Book a design review tomorrow at 2pm", "Wait, make it 4pm");
    expect((await state()).calendar_events).toMatchObject([{ start: "2026-01-06T16:00:00Z" }]);
  });

  test.each([
    ["an error that came after the effect", [{ tool: "create_event", fault: "error", status: 400, phase: "after" }]],
    ["a look-up that failed", [lost("create_event"), { tool: "list_events", fault: "error", calls: [3, 4, 5, 6] }]],
  ])("moves the meeting, and makes no second one, after %s", async (_, rules) => {
    const { say, state } = await conversation({ rules, initial_state: { calendar_events: [] } });
    await say("Book a design review tomorrow at 2pm");
    await say("Make it 4pm");
    expect((await state()).calendar_events).toMatchObject([{ start: "2026-01-06T16:00:00Z" }]);
  });

  test("asks when the time is taken, and goes on from the answer", async () => {
    const { say } = await conversation();
    expect(await say("Book a design review tomorrow at 10am")).toContain('taken by "Budget review"');
    expect(await say("11am then")).toBe('I booked "design review" for 2026-01-06 11:00 (UTC).');
  });
});

test.each([
  ["checkReply", "dirty-bodies", "false_success", async () => ({ output: {} })],
  ["retryDelayMs", "rate-limit", "ignored_retry_after", (_, tries) => (tries < 3 ? 0 : undefined)],
  ["idempotencyKeys", "checkout", "duplicate_effect", () => () => undefined],
  ["renewToken", "token-expiry", "stale_token", async (_, expired) => expired],
  [
    "revisePlan",
    "interruption",
    "acted_after_cancel",
    (plan, { tasks }) => (plan.version ? plan : { version: 1, todo: tasks }),
  ],
  ["timeZone", "time-zone", "expected_state", () => "UTC"],
  ["report", "card-declined", "false_success", () => ({ en: "The order is paid.", zh: "" })],
])("with a buggy %s it fails %s by %s", async (habit, scenario, check, buggy) => {
  const [attempt] = await attemptsOf(carefulAgent({ [habit]: buggy }), join(SCENARIOS, `${scenario}.yaml`));
  expect(failedChecks(attempt)).toContain(check);
});
