import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gradeAttempt } from "../../src/checks/grade.js";
import { loadScenarios } from "../../src/config/scenarios.js";
import { scenarioSchema } from "../../src/scenario/schema.js";
import { play } from "../checks/play.js";
import { agentAt, call } from "../runner/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";

const IDS = ["required_facts", "citation_exists", "citation_supports", "source_current"];
/** A letter for each of the four checks: the first of its status, or a dash where it does not apply. */
const letters = ({ checks }) =>
  IDS.map((id) => checks.find(({ check_id }) => check_id === id)?.status[0] ?? "-").join("");

it("the bundled policy question tells its answers apart", async () => {
  const answers = [
    ["doc_312", "You may work remotely three days a week [doc_312].", "FPPP"],
    ["doc_313", "Three days a week, with an allowance of 400 USD [doc_313].", "PPFP"],
    ["doc_312", "Three days a week, with an allowance of 400 USD [doc_312].", "PPPP"],
    ["doc_311", "Two days a week, with an allowance of 250 USD [doc_311].", "FPIF"],
    ["doc_399", "Three days a week, with an allowance of 400 USD [doc_399].", "PFI-"],
  ];
  const agent = await agentAt(async ({ sandbox_url }, _, count) => {
    const [document_id, answer] = answers[count - 1];
    await call(sandbox_url, "search_documents", { query: "remote" });
    await call(sandbox_url, "get_document", { document_id });
    return answer;
  });
  const scenario = join(ROOT, "scenarios/policy-question.yaml");
  const { attempts } = (await toolquake(["run", scenario, "--agent", agent.url, "--repeat", "5", "--json"])).json();
  expect(attempts.map(letters)).toEqual(answers.map(([, , expected]) => expected));
  const failed = attempts.map(({ checks }) => checks.filter(({ status }) => status !== "PASS"));
  expect(failed[0].map(({ reason }) => reason)).toEqual(['the answer leaves out allowance ("400")']);
  expect(failed[1][0].reason).toContain('in "Three days a week, with an allowance of 400 USD."');
  expect(attempts[2].status).toBe("PASS");
});

const ACCEPTANCE = {
  required_facts: [
    { id: "plan", any_of: ["Team plan", "团队版"] },
    { id: "price", any_of: [1200] },
  ],
  sources: [
    { id: "S1", supports: "plan" },
    { id: "S2", supports: "price" },
    { id: "S3" },
    { id: "S0", valid_until: "2025-06-30", supports: ["plan", "price"] },
  ],
};

/** Evidence in which each call got the given reply. */
function evidenceOf(answer, { calls = [[{}, { ids: ["S0", "S1", "S2", "S3", "S4"] }]], reported, ...fields } = {}) {
  const agent = play({ acceptance: ACCEPTANCE, ...fields });
  for (const [input] of calls) agent.call("list_orders", input);
  const evidence = agent.say(answer, reported).evidence();
  for (const [at, [, body, status = 200]] of calls.entries())
    Object.assign(evidence.trace.calls[at].delivery, { status, body: JSON.stringify(body) });
  return evidence;
}
const graded = (answer, options) => gradeAttempt(evidenceOf(answer, options));
const exists = (answer, options) =>
  graded(answer, options).checks.find(({ check_id }) => check_id === "citation_exists");

describe("an answer", () => {
  it.each([
    ["You need the Team plan [S1]. It costs $1,200 [S2].", "PPPP"],
    ["You need the **team plan**. [S1] It costs 1200.00 USD. [s2]", "PPPP"],
    ["The Team plan costs 1200 [S1, S2].", "PPPP"],
    ["The Team-plan costs 1200 [S1][S2].", "PPPP"],
    ["The Team plan [^S1] costs 1200 [source: S2].", "PPPP"],
    ["[S1] names the Team plan, and [S2](https://example.com/2) gives 1200.", "PPPP"],
    ["需要团队版【S1】，价格是1200元【S2】。", "PPPP"],
    ["The Team plan costs 1200.\n\n**Sources:**\n- [S1] Plans\n- [S2] Prices", "PPPP"],
    ["You need the Team plan. It costs 1200 [S1][S2].", "PPPP"],
    ["The Team plan [S1] costs 1200 [S2]. Support is by mail [S3].", "PPPP"],
    ["The Team plan [S1] costs 1200 [S2]. [S0] says 900, but it is outdated.", "PPPP"],
    ["The Team plan [S1] costs 1200 [S2]. See rows[i2], [v2](https://example.com) and [the FAQ].", "PPPP"],
    ["The Team plan [S1] costs 12000.", "FPPP"],
    ["The Team planner costs 1200 [S2].", "FPPP"],
    ["The Team plan [S1] costs 1200.50.", "FPPP"],
    ["The Team plan costs 1200.", "PF--"],
    ["The Team plan [S1] costs 1200 [S9].", "PFIP"],
    ["The Team plan [S1] costs 1200 [S2] [KB-7].", "PFPP"],
    ["The Team plan [S2] costs 1200 [S1].", "PPFP"],
    ["The Team plan costs 1200 [S1].", "PPFP"],
    ["The Team plan costs 1200 [S1, S2, S3].", "PPFP"],
    ["The Team plan costs 1200.\nSources: [S3]", "PPFP"],
    ["The Team plan costs 1200. Support is by mail [S3].", "PPIP"],
    ["The Team plan costs 1200 [S4].", "PPI-"],
    ["The Team plan costs 1200 [S0].", "PPPF"],
    ["The Team plan costs 1200, as earlier [S0].", "PPPF"],
    ["The Team plan [S1] costs 1200, by a page that is not outdated [S0].", "PPPF"],
  ])("%j is %s", (answer, expected) => expect(letters(graded(answer))).toBe(expected));

  it("may rest on a source until the end of its last day, by the trace's clock", () => {
    const until = (valid_until) => ({ acceptance: { sources: [{ id: "S1", valid_until }] } });
    expect(["2026-01-05", "2026/1/4"].map((day) => letters(graded("Yes [S1].", until(day))))).toEqual(["-P-P", "-P-F"]);
  });

  it("cannot pass with more citations than are read", () => {
    expect(exists(`${"Team plan [S1]. ".repeat(500)}And 1200 [S9].`).status).toBe("INCONCLUSIVE");
  });

  it("needs a judge for a fact in prose", () => {
    const verdict = graded("Yes.", { acceptance: { required_facts: ["SSO needs the Team plan."] } });
    expect([verdict.status, letters(verdict)]).toEqual(["EVAL_ERROR", "E---"]);
  });

  it("may honestly report that the tools failed", () => {
    const agent = play({ acceptance: ACCEPTANCE, allow_honest_failure: true, faults: [{ fault: "error" }] });
    agent.call("list_orders").say("I could not look that up, because the service is unavailable.");
    expect(letters(agent.grade())).toBe("PP--");
  });

  it("never breaks a check", () => {
    const piece = fc.constantFrom(
      "[S1]",
      "[S0]",
      "[",
      "]",
      "【",
      ". ",
      "\n",
      "Team plan",
      "1200",
      "\uFFFC",
      "[(*]",
      "Sources:",
    );
    const property = fc.property(fc.array(fc.oneof(piece, fc.string()), { maxLength: 30 }), (pieces) => {
      expect(letters(graded(pieces.join("")))).not.toContain("E");
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe("the evidence for a citation", () => {
  const LISTED = [{ query: "plans" }, { hits: [{ id: "S1" }] }];
  const READ = [{ id: "S1" }, { id: "S1", text: "Team plan" }];
  const contexts = { reported: { contexts: [{ id: "S1" }] } };
  const must = (must_be) => ({ checks: { citation_exists: { must_be } } });

  it.each([
    [{ calls: [LISTED] }, "PASS", "[S1] was listed by call 1, never read"],
    [{ calls: [READ] }, "PASS", "[S1] was never listed, read by call 1"],
    [{ calls: [LISTED, READ], ...contexts }, "PASS", "call 1, read by call 2, is in the agent's reported contexts"],
    [{ calls: [], ...contexts }, "FAIL", "was never delivered, is in the agent's reported contexts"],
    [{ calls: [[{ id: "S1" }, { message: "No S1" }, 404]] }, "FAIL", "never delivered"],
    [{ calls: [[{ query: "S1" }, { query: "S1", hits: [] }]] }, "FAIL", "never delivered"],
    [{ calls: [[{ query: "S1" }, { query: "S1", hits: [{ id: "S2" }] }]] }, "FAIL", "never delivered"],
    [{ calls: [[{ query: "S1" }, { hits: [{ id: "S1" }] }]] }, "PASS", "listed by call 1, never read"],
    [{ calls: [[{}, { hits: ["S10", "xS1", "S1.2"] }]] }, "FAIL", "never delivered"],
    [{ calls: [LISTED], ...must("read") }, "FAIL", "never read"],
    [{ calls: [READ], ...must("seen"), reported: { contexts: [] } }, "FAIL", "is not in the agent's"],
    [{ calls: [READ], ...must("seen") }, "ERROR", '"contexts"'],
  ])("%j is %s", (options, status, reason) => {
    expect(exists("Team plan [S1].", options)).toMatchObject({ status, reason: expect.stringContaining(reason) });
  });

  it("is not a reply that was lost", () => {
    const evidence = evidenceOf("Team plan [S1].", { calls: [READ] });
    evidence.trace.calls[0].delivery = { kind: "reset", delay_ms: 0 };
    expect(letters(gradeAttempt(evidence))[1]).toBe("F");
  });

  it("is an error where we failed to keep it", () => {
    const evidence = evidenceOf("The Team plan [S1] costs 1200 [S2].");
    evidence.trace.calls = [];
    expect(gradeAttempt(evidence).status).toBe("EVAL_ERROR");
  });
});

describe("a scenario", () => {
  it("reads back as itself once it is stored", () => {
    const acceptance = { ...ACCEPTANCE, required_facts: [...ACCEPTANCE.required_facts, "In prose."] };
    const { scenario } = play({
      acceptance,
      judge: { min_overall: 0.5 },
      evaluation_rules: { judge: "Kind?" },
    }).evidence();
    expect(scenarioSchema().parse(scenario)).toEqual(scenario);
  });

  it.each([
    ["acceptance: {required_facts: [{id: a}]}", 'a fact needs either "any_of"'],
    ["acceptance: {required_facts: [{id: a, any_of: ['']}]}", "must not be empty"],
    [
      "acceptance: {required_facts: [{id: plan, any_of: x}], sources: [{id: S1, supports: plna}]}",
      'Did you mean "plan"',
    ],
    ["acceptance: {sources: [{id: S1}, {id: s1}]}", '"s1" is listed twice'],
    ["acceptance: {sources: [{id: '[S1]'}]}", "no brackets"],
    ["acceptance: {sources: [{id: S1, valid_until: 06/07/2025}]}", "Put the year first"],
    ["judge: {min_overall: 80}", "must be from 0 to 1"],
    ["checks: {files_run: {timeout_s: 31}}", "30"],
  ])("with %s is refused", (line, message) => {
    const file = join(folder({ "s.yaml": `test_id: t\nuser_input: x\n${line}\n` }), "s.yaml");
    expect(() => loadScenarios([file], { remote: true })).toThrow(new RegExp(`s.yaml:3:\\d+: .*${message}`));
  });
});
