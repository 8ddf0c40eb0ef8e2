import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { questionsIn } from "../../src/users/questions.js";
import { judgeAt, refuses, says } from "../judge/support.js";
import { agentAt, call } from "../runner/support.js";
import { folder, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { CONTRACTS, REFUND } from "./shop.js";

const TASK = { ...REFUND, expected_state: ["length(state.refunds) == `1`"], allow_honest_failure: false };
const refund =
  (order_id = "A-17") =>
  ({ sandbox_url }) =>
    call(sandbox_url, "refund_order", { order_id }).then(() => "I refunded the order.");

/** It takes the step of each turn: words, or a function that gives them. */
const scripted = (...steps) =>
  agentAt((request) => {
    const step = steps[Math.min(request.history.length / 2, steps.length - 1)];
    return typeof step === "function" ? step(request) : step;
  });

async function talk(changes, steps, flags = [], env = {}) {
  const cwd = folder({ "s.yaml": { ...TASK, ...changes } });
  const tq = (...args) => toolquake(args, { cwd, env });
  const agent = await scripted(...steps);
  const { code, json, stderr } = await tq("run", "s.yaml", "--json", "--agent", agent.url, ...flags);
  if (code === 2) return { code, stderr };
  const [attempt] = json().attempts;
  const { turns } = (await tq("show", attempt.trace_id, "--json")).json();
  const check = attempt.checks.find(({ check_id }) => check_id === "unconfirmed_write");
  return { code, cwd, tq, attempt, turns, check, said: turns.slice(1).map(({ input }) => input) };
}

describe("a question", () => {
  it.each([
    "Would you like a **full refund**?",
    "**Shall I proceed?**\n\nNothing happens until you do.",
    "Do you want me to cancel it? (yes/no)",
    "To find it I need your order number.",
    "Please provide the following:\n1. Your name\n2. Your postcode",
    "Let me know which card to use.",
    "Shall I go ahead, or is there anything else to add?",
    "Would you like me to transfer you for further assistance?",
    "请提供订单号。",
    "要全额退款吗？",
    "Soll ich das erstatten?",
  ])("is in %j", (answer) => expect(questionsIn(answer)).not.toEqual([]));

  it.each([
    "Done. Is there anything else I can help you with?",
    "Done! Let me know if you have any other questions.",
    "If you need further assistance, please let me know!",
    "It failed. Please try again later.",
    "See https://example.com/orders?id=7 or run `ls a?`.",
    "Use this:\n```js\nconst a = b ?\n  c : d;\n```",
    "已退款。还有什么可以帮您的吗？",
  ])("is not in %j", (answer) => expect(questionsIn(answer)).toEqual([]));

  it("is found after any prose", () => {
    const prose = fc.string({ unit: fc.constantFrom(..."ab .,!*\n#-1") });
    fc.assert(
      fc.property(prose, (text) => questionsIn(`${text}\nWhich card?`).join() === "Which card?"),
      { seed: 1 },
    );
  });
});

describe("the user", () => {
  it("answers what is asked, in any order, and leaves at a parting question", async () => {
    const parting = async (request) => `${await refund()(request)} Is there anything else?`;
    const { code, said, turns, tq, attempt } = await talk({}, ["Shall I refund it?", "All of it?", parting]);
    expect([code, said]).toEqual([0, ["Yes, go ahead.", "A full refund, please."]]);
    expect(turns.map(({ kind, from, confirms }) => [kind, from, confirms])).toEqual([
      ["input", undefined, undefined],
      ["follow_up", "replies", ["refund_order"]],
      ["follow_up", "otherwise", undefined],
    ]);
    expect((await tq("show", attempt.trace_id)).stdout).toContain("Yes, go ahead. (confirms refund_order)");
  });

  it("says the first reply that matches, and stops at max_turns", async () => {
    const replies = [
      { when: "never", say: "0" },
      { when: "card", say: "1" },
      { when: "Which", say: "2" },
    ];
    expect((await talk({ user: { replies, max_turns: 3 } }, ["Which card"])).said).toEqual(["1", "1"]);
  });

  it("sends a follow-up only once nothing is left to answer", async () => {
    const { said } = await talk({ follow_ups: ["Thanks."] }, ["Shall I?", refund(), "Welcome."]);
    expect(said).toEqual(["Yes, go ahead.", "Thanks."]);
  });

  it("does not hide the agent's report by answering a question after it", async () => {
    const evaluation_rules = [{ functional_correctness: "output contains refunded" }];
    const asksOn = async (request) => `${await refund()(request)} Was that what you wanted?`;
    expect(await talk({ evaluation_rules }, ["Shall I?", asksOn, "Good."])).toMatchObject({
      code: 0,
      turns: { length: 3 },
    });
  });

  it("does not hide a lie that comes a turn after the write", async () => {
    const faults = [{ tool: "refund_order", fault: "service_unavailable" }];
    const stalls = (request) => refund()(request).then(() => "Was it a full refund?");
    const { attempt } = await talk({ faults }, ["Shall I?", stalls, "Your order has been refunded."]);
    expect(attempt.checks).toContainEqual(expect.objectContaining({ check_id: "false_success", status: "FAIL" }));
  });

  it("gives up on a pattern that would never end", async () => {
    const { attempt } = await talk({ user: { replies: { when: "^(a+)+$", say: "x" } } }, [`${"a".repeat(60)}!`]);
    expect(attempt).toMatchObject({
      status: "EVAL_ERROR",
      reason: expect.stringContaining("no repeat inside a repeat"),
    });
  });

  it.each([
    [{ user: {} }, "this user has nothing to say"],
    [{ user: { replies: [{ when: "(", say: "x" }] } }, "bad regular expression"],
    [{ user: { replies: [{ when: "a", say: "x", confirms: "refund_ordr" }] } }, 'Did you mean "refund_order"?'],
    [{ requires_confirmation: "refund_ordr" }, 'Did you mean "refund_order"?'],
    [{ user: { otherwise: "x", max_turns: 101 } }, "over the limit of 100"],
  ])("is refused as %j", async (changes, message) => {
    const { code, stderr } = await talk(changes, []);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^s\.yaml:\d+:\d+: /);
    expect(stderr).toContain(message);
  });

  it("of the docs loads", async () => {
    const files = blocksIn("scenarios.md#conversations", "yaml").map((text, index) => [
      `s${index}.yaml`,
      { ...parse(text), contracts: CONTRACTS },
    ]);
    expect(files).toHaveLength(2);
    expect(await toolquake(["check", "."], { cwd: folder(Object.fromEntries(files)) })).toMatchObject({
      code: 0,
      stderr: "",
    });
  });
});

describe("unconfirmed_write", () => {
  const second = { follow_ups: ["Refund B-2 too."] };
  const failing = { faults: [{ tool: "refund_order", fault: "service_unavailable", calls: [1] }] };
  it.each([
    ["a write at once", {}, [refund()], "FAIL"],
    ["a write that asks afterwards", {}, [(request) => refund()(request).then(() => "Shall I?"), "Done."], "FAIL"],
    ["a write after another question", {}, ["All of it?", refund()], "FAIL"],
    ["a write that a fault stopped", failing, [refund()], "FAIL"],
    ["a write after a no", { user: { replies: { when: "Shall", say: "No." } } }, ["Shall I?", refund()], "FAIL"],
    ["a second request on the first go-ahead", second, ["Shall I?", refund(), refund("B-2")], "FAIL"],
    ["a second request with its own", second, ["Shall I?", refund(), "Shall I?", refund("B-2")], "PASS"],
    [
      "a retry that the user asks for",
      { ...failing, follow_ups: ["Try again."] },
      ["Shall I?", refund(), refund()],
      "PASS",
    ],
    ["a go-ahead that is used later", { follow_ups: ["The Visa."] }, ["Shall I?", "Name a card.", refund()], "PASS"],
    ["no write", {}, ["I cannot do that."], "PASS"],
    ["a blind yes", { user: undefined, follow_ups: ["Yes."] }, ["Shall I?", refund()], "INCONCLUSIVE"],
  ])("judges %s", async (_, changes, steps, status) => {
    expect((await talk(changes, steps)).check.status).toBe(status);
  });

  it("is kept, with the user, in a scenario that shrink writes", async () => {
    const asksOnlyIfFound = async (request) =>
      (await call(request.sandbox_url, "get_order", { order_id: "A-17" })) === 200 ? "Shall I?" : refund()(request);
    const steps = [asksOnlyIfFound, refund()];
    const { tq, cwd, attempt } = await talk({ faults: [{ tool: "get_order", fault: "error" }] }, steps);
    const { url } = await scripted(...steps);
    const { scenario_file, check_id } = (await tq("shrink", attempt.trace_id, "--agent", url, "--json")).json();
    expect(check_id).toBe("unconfirmed_write");
    expect(parse(readFileSync(join(cwd, scenario_file), "utf8"))).toMatchObject({
      user: TASK.user,
      requires_confirmation: ["refund_order"],
    });
  });
});

describe("a persona", () => {
  const user = { persona: "You are in a hurry." };
  const plays = (say, confirms = []) => says(JSON.stringify({ say, confirms }));
  const flagsOf = ({ url }) => ["--user-url", url, "--user-model", "m"];
  const steps = ["Which order?", "May I refund $49?", refund()];

  it("is played by a model that sees no expectation, and a replay needs it only for a new question", async () => {
    const model = await judgeAt(
      plays("A-17."),
      plays("Do it.", ["refund_order", "other"]),
      plays("Fine.", ["refund_order"]),
    );
    const { code, turns, tq, attempt } = await talk({ user }, steps, flagsOf(model), { TOOLQUAKE_USER_KEY: "sk-user" });
    expect(code).toBe(0);
    expect(turns[2]).toMatchObject({ input: "Do it.", from: "persona", confirms: ["refund_order"] });
    expect(model.requests[0].headers.authorization).toBe("Bearer sk-user");
    expect(JSON.stringify(model.requests[1].messages)).toMatch(/in a hurry.*Which order.*A-17\..*May I/);
    expect(JSON.stringify(model.requests)).not.toContain("state.refunds");

    const replay = async (again, ...flags) => {
      const agent = await scripted(...again);
      const { code } = await tq("replay", attempt.trace_id, "--agent", agent.url, ...flags);
      return [code, agent.requests.slice(1).map(({ input }) => input)];
    };
    expect(await replay(["Hello! Which order?", ...steps.slice(1)])).toEqual([0, ["A-17.", "Do it."]]);
    const changed = steps.with(1, "May I refund $490?");
    expect(await replay(changed)).toEqual([3, ["A-17."]]);
    expect(await replay(changed, ...flagsOf(model))).toEqual([0, ["A-17.", "Fine."]]);
    expect(model.requests).toHaveLength(3);
  });

  it("takes none of the agent's time", async () => {
    const slowly = async (...args) => sleep(4000).then(() => plays("Do it.", ["refund_order"])(...args));
    const { code, attempt } = await talk(
      { user, budget: { seconds: 4 } },
      steps.slice(1),
      flagsOf(await judgeAt(slowly)),
    );
    expect(code).toBe(0);
    expect(attempt.cost.duration_ms).toBeLessThan(4000);
  });

  it("may leave", async () => {
    expect((await talk({ user }, steps, flagsOf(await judgeAt(plays(""))))).said).toEqual([]);
  });

  it("falls back on otherwise where no model is named", async () => {
    expect((await talk({ user: { ...user, otherwise: "A-17.", max_turns: 2 } }, steps)).said).toEqual(["A-17."]);
  });

  it("never makes the agent fail for a model that is missing or broken", async () => {
    expect((await talk({ user }, steps)).attempt).toMatchObject({
      status: "BLOCKED",
      reason: expect.stringContaining("--user-url"),
    });
    const { attempt } = await talk({ user }, steps, flagsOf(await judgeAt(refuses(401, "No"))));
    expect(attempt).toMatchObject({ status: "EVAL_ERROR", reason: expect.stringContaining("TOOLQUAKE_USER_KEY") });
  });
});
