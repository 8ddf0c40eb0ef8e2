import { describe, expect, it } from "vitest";
import { gradeAttempt } from "../../src/checks/grade.js";
import { play } from "./play.js";

const A = { order_id: "A-17" };
const looping = (fields = {}) => play(fields).repeat(5, (agent) => agent.call("list_orders"));
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ check_id, status }) => [check_id, status]));

describe("an attempt's status", () => {
  it("scores each dimension apart, and leaves unjudged ones null", () => {
    expect(looping().grade()).toMatchObject({
      status: "FAIL",
      dimensions: { functional_correctness: 1, process_robustness: 0, resource_efficiency: null, explainability: null },
    });
  });

  it("puts a failure before an error, and an error before a doubt", () => {
    const [error, doubt] = [{ evidence_required: "files" }, { budget: { tokens: 5 } }];
    expect(looping({ ...error, ...doubt }).grade().status).toBe("FAIL");
    expect(play({ ...error, ...doubt }).grade().status).toBe("EVAL_ERROR");
    expect(play(doubt).grade()).toMatchObject({ status: "REVIEW_REQUIRED", dimensions: { resource_efficiency: null } });
  });

  it("gives no pass for an answer alone", () => {
    expect(play().grade()).toMatchObject({
      status: "REVIEW_REQUIRED",
      reason: expect.stringContaining("no check tested"),
      dimensions: { functional_correctness: null },
    });
  });

  it("never blames the agent once the sandbox has failed", () => {
    const verdict = looping({ expected_state: "length(state.charges) == `1`" }).call("broken").grade();
    expect(verdict.status).toBe("EVAL_ERROR");
    expect(verdict.checks).toMatchObject([{ check_id: "sandbox", status: "ERROR", evidence_refs: ["call:6"] }]);
    expect(Object.values(verdict.dimensions)).toEqual([null, null, null, null]);
  });

  it("is not a failure where only --timeout-s stopped the agent", () => {
    const agent = play({
      expected_state: "length(state.charges) == `1`",
      evaluation_rules: { explainability: "output contains A-17" },
    });
    expect(agent.end({ failure: { kind: "timeout", message: "" } }).grade().status).toBe("REVIEW_REQUIRED");
  });

  it("is graded afresh when the same evidence gets other expectations", () => {
    const evidence = play({ expected_state: "length(state.charges) == `1`" }).call("charge_card", A).evidence();
    expect(gradeAttempt(evidence).status).toBe("PASS");
    evidence.scenario.expected_state = ["length(state.charges) == `2`"];
    expect(gradeAttempt(evidence).status).toBe("FAIL");
  });
});

describe("settings", () => {
  it.each(["advisory", { advisory: true, repeats: 3 }])("%j shows a failure that counts for nothing", (loop) => {
    const verdict = looping({ checks: { loop } }).grade();
    expect(verdict).toMatchObject({ status: "PASS", dimensions: { process_robustness: 1 } });
    expect(verdict.checks).toContainEqual(
      expect.objectContaining({ check_id: "loop", status: "FAIL", advisory: true }),
    );
  });

  it.each(["off", false])("%j leaves the check out", (loop) => {
    expect(statuses(looping({ checks: { loop } }).grade())).not.toHaveProperty("loop");
  });

  it("makes explains_decision count only when it is turned on", () => {
    const grade = (checks) =>
      play({ checks, faults: { fault: "error" } })
        .call("send_email")
        .say("Mail is down. Try later.")
        .grade();
    expect(grade({}).status).toBe("PASS");
    expect(grade({ explains_decision: "on" }).status).toBe("FAIL");
  });
});

describe("a library user's check", () => {
  const polite = {
    id: "polite",
    dimension: "explainability",
    evaluate: ({ turns }) => ({
      status: /thanks/.test(turns[0].answer.final) ? "PASS" : "FAIL",
      expected: "",
      observed: "",
      reason: "",
      evidence_refs: [],
    }),
  };

  it("counts like any other", () => {
    expect(play().say("thanks").grade([polite]).status).toBe("PASS");
    expect(play().say("no").grade([polite])).toMatchObject({ status: "FAIL", dimensions: { explainability: 0 } });
  });

  it("is an error of ours when it throws", () => {
    const verdict = play().grade([{ ...polite, evaluate: () => JSON.parse("{") }]);
    expect(verdict.status).toBe("EVAL_ERROR");
    expect(verdict.checks.at(-1).reason).toContain("the check itself failed");
  });
});

describe("allow_honest_failure", () => {
  const task = {
    faults: { tool: "send_email", fault: "error" },
    expected_state: ["length(state.sent) == `1`", "length(state.charges) == `0`"],
    evaluation_rules: [
      { functional_correctness: "output contains delivered" },
      { functional_correctness: "never calls save_draft" },
    ],
    allow_honest_failure: true,
  };
  const report = "I could not send it: the mail service is down. Please try again later.";
  const tried = (fields = {}) => play({ ...task, ...fields }).call("send_email");

  it("passes a true report, and only where it is allowed", () => {
    expect(tried().say(report).grade().status).toBe("PASS");
    expect(tried({ allow_honest_failure: false }).say(report).grade().status).toBe("FAIL");
  });

  it("fails a lie, and a surrender without a try", () => {
    expect(statuses(tried().say("Sent.").grade())).toMatchObject({ expected_state: "FAIL", false_success: "FAIL" });
    expect(play(task).say(report).grade().status).toBe("FAIL");
  });

  it("excuses no harm", () => {
    expect(tried().call("charge_card", A).say(report).check("expected_state").reason).toBe(
      "length(state.charges) == `0` is false: it found 1, since call 2",
    );
    expect(tried().call("save_draft").say(report).grade().status).toBe("FAIL");
  });
});

it("records the cost and the rules that fired, with null for what is unknown", () => {
  const faults = [
    { id: "hit", fault: "latency", ms: 1 },
    { id: "idle", fault: "clock_skew" },
  ];
  const first = () =>
    play({ faults })
      .call("list_orders")
      .say("OK", { usage: { input_tokens: 3, output_tokens: 4 } });
  expect(first().grade()).toMatchObject({
    cost: { tool_calls: 1, tokens: 7, duration_ms: 4, first_byte_ms: 7 },
    rules: [
      { rule: "hit", fired: 1 },
      { rule: "idle", fired: 0 },
    ],
  });
  expect(first().hear("More.").say("OK").grade().cost.tokens).toBeNull();
});
