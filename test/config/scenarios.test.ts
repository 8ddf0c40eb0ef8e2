import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadScenarios } from "../../src/config/scenarios.js";
import { scenarioSchema } from "../../src/scenario/schema.js";
import { folder, ROOT } from "../support/cli.js";

const input_schema = { type: "object", properties: { order_id: {}, cents: {} } };
const tool = (tool_name, service) => ({ tool_name, service, input_schema });
const TOOLS = {
  "tools/all.yaml": [tool("charge_card", "payments"), tool("send_email", "mail"), tool("save_draft")],
  "tools/state.yaml": { orders: [1], charges: [] },
};
const HEAD = "test_id: t\ncontracts: ../tools\nuser_input: Hello\n";

function load(files, options = (_) => ({})) {
  const root = folder({ ...TOOLS, ...(typeof files === "string" ? { "s/a.yaml": files } : files) });
  try {
    return loadScenarios([join(root, "s")], options(root));
  } catch (error) {
    if (error.name !== "UserError") throw error;
    return error.message.replaceAll(`${root}/`, "");
  }
}

describe("loading", () => {
  it("merges rules from the steps, the faults, the profile and the run, and the first of an id wins", () => {
    const rule = (id, ms) => ({ id, fault: "latency", ms });
    const files = {
      "s/a.yaml": `${HEAD}profile: ../own.yaml\nfaults: [{id: b, fault: latency, ms: 2}]\nsteps: [{action: charge_card, inject_fault: {fault_type: hang}}]`,
      "own.yaml": { rules: [rule("b", 3), rule("c", 3)], interrupt: { at_call: 1, input: "Own" } },
      "run.yaml": {
        rules: [rule("c", 4), rule("d", 4)],
        interrupt: { at_call: 1, input: "Run" },
        input_variants: "colloquial",
      },
    };
    const [{ scenario }] = load(files, (root) => ({ profile: [join(root, "run.yaml")] }));
    expect(scenario.faults.map(({ id, ms }) => [id, ms])).toEqual([
      ["charge_card:hang:before", undefined],
      ["b", 2],
      ["c", 3],
      ["d", 4],
    ]);
    expect(scenario).toMatchObject({ interrupt: { input: "Own" }, input_variants: ["colloquial"] });
  });

  it("gives plain JSON that names no file, and loads again as itself", () => {
    const [{ scenario }] = load({
      "s/a.yaml": `${HEAD}profile: ../p.yaml\ninitial_state: {orders: [2]}\nclock: 2026/3/2 9:00\nchecks: {loop: {repeats: 8}, budget: off}\nevaluation_rules: [{explainability: calls mail}]`,
      "p.yaml": { swarm: true, rules: [{ fault: "error" }] },
    });
    expect(scenario).toMatchObject({ initial_state: { orders: [2], charges: [] }, clock: "2026-03-02T09:00:00Z" });
    expect(JSON.stringify(scenario)).not.toMatch(/contracts|profile/);
    expect(load({ "s/a.json": JSON.stringify(scenario) }, () => ({ remote: true }))[0].scenario).toStrictEqual(
      scenario,
    );
  });

  it("offers only the named tools, and drops what a profile says of the others", () => {
    const [{ scenario, contracts }] = load({
      "s/a.yaml": `${HEAD}tools: [send_email]\nprofile: ../p.yaml`,
      "p.yaml": [
        { tool: "payments", fault: "hang" },
        { tool: ["mail", "payments"], fault: "error" },
      ],
    });
    expect(contracts.map(({ tool_name }) => tool_name)).toEqual(["send_email"]);
    expect(scenario.faults.map((rule) => rule.tool)).toEqual([["mail"]]);
  });

  it("takes tool names on trust where the contracts are a remote sandbox's", () => {
    const [loaded] = load("test_id: t\nuser_input: Hi\ntools: [far]\nsteps: [{action: far}]", () => ({ remote: true }));
    expect(loaded).toMatchObject({ contracts: undefined, scenario: { tools: ["far"] } });
  });

  it("reads lists, several documents and subfolders", () => {
    const one = (test_id) => ({ test_id, contracts: "../tools", user_input: "Hi" });
    const loaded = load({
      "s/a.yml": [one("a"), one("b")],
      "s/b.yaml": `${HEAD}---\n${JSON.stringify(one("c"))}\n---\n`,
      "s/deep/c.json": JSON.stringify({ ...one("d"), contracts: "../../tools" }),
    });
    expect(loaded.map(({ scenario }) => scenario.test_id)).toEqual(["a", "b", "t", "c", "d"]);
  });

  it("reads a file as people save and type it", () => {
    const clean =
      'test_id: "1.10"\ncontracts: ../tools\nuser_input: "42"\nstrict_steps: true\ntags: [a]\nset: holdout\nchecks: {loop: {repeats: 8}}';
    const typed =
      '\uFEFFTest-ID: 1.10\r\n\r\nContracts: ../tools\r\nuser_input: 42\r\nstrict_steps: yes\r\ntags: a\r\nset: Holdout\r\nsteps:\r\nchecks: {Loop: {repeats: "8"}}\r\n';
    expect(load(typed)[0].scenario).toEqual({ ...load(clean)[0].scenario, test_id: "1.10" });
  });

  it("loads the examples in the manual, which lists every key", () => {
    const page = readFileSync(join(ROOT, "docs/scenarios.md"), "utf8");
    const examples = [...page.split("## Conversations")[0].matchAll(/```yaml\n(.*?)\n```/gs)].map(([, text]) => text);
    expect(load(examples.join("\n---\n"), (root) => ({ contracts: [join(root, "tools")] }))).toHaveLength(3);
    const keys = Object.keys(scenarioSchema().in.out.shape);
    expect([...page.split("## Steps")[0].matchAll(/^- `(\w+)`:/gm)].map(([, key]) => key)).toEqual(keys);
  });
});

describe("mistakes", () => {
  it.each([
    ["steps: [{action: chrage_card}]", '4:18: unknown tool "chrage_card". Did you mean "charge_card"?'],
    ["tools: [send_emial]", '4:9: unknown tool "send_emial". Did you mean "send_email"?'],
    ["steps: [{action: charge_card, params: {orderid: A}}]", 'no argument "orderid". Did you mean "order_id"?'],
    ["expected_observations: [{tool: payments, params: {Cents: 1}}]", 'no argument "Cents". Did you mean "cents"?'],
    ["tools: []", '4:1: "tools" must not be empty'],
    ["tools: [send_email]\nsteps: [{action: charge_card}]", '5:18: unknown tool "charge_card"'],
    [
      "expected_observations: [{tool: paymnets}]",
      '4:32: "paymnets" matches no tool or service. Did you mean "payments"?',
    ],
    ["expected_observations: [{tool: mail, status: success, error_code: 503}]", "4:25: a success has no error"],
    [
      "evaluation_rules: [{explainability: never calls save_drfat}]",
      '4:37: "save_drfat" matches no tool or service. Did you mean "save_draft"?',
    ],
    ["evaluation_rules: [{explainability: output has x}]", '4:37: unknown rule "output has x"'],
    [
      "evaluation_rules: [{explainability: output matches (a}]",
      '4:37: bad regular expression "(a": Unterminated group',
    ],
    ["evaluation_rules: [{explainabilty: calls mail}]", 'unknown key "explainabilty". Did you mean "explainability"?'],
    ["evaluation_rules: [calls mail]", "4:20: a rule begins with its dimension"],
    ["interrupt: {at_call: 1, input: Stop, cancels: [charge]}", '4:48: "charge" matches no tool or service'],
    ["faults: [{tool: mial, fault: hang}]", '4:17: "mial" matches no tool or service. Did you mean "mail"?'],
    ["steps: [{action: save_draft, inject_fault: {fault_type: hnag}}]", 'unknown fault "hnag". Did you mean "hang"?'],
    [
      "steps: [{action: save_draft, inject_fault: {fault: hang, calls: 1}}]\nfaults: [{tool: save_draft, fault: hang}]",
      "5:10: an earlier rule has the id",
    ],
    ["expected_state: [length(charges)]", '4:18: bad expression "length(charges)": unknown name "charges"'],
    ["checks: {lop: off}", 'unknown key "lop". Did you mean "loop"?'],
    ["checks: {loop: {repeats: 1}}", '4:26: "repeats" must be at least 2'],
    ["checks: {loop: advisery}", '4:16: unknown setting "advisery". Did you mean "advisory"?'],
    ["timezone: Asia/Beijing", '4:11: unknown time zone "Asia/Beijing"'],
    ["profile: stagign", '4:10: unknown profile "stagign". Did you mean "staging"?'],
    ["acceptance: {sources: [{id: S1, supports: plan}]}", '4:43: unknown fact "plan"'],
    ["budget: {calls: 3}", 'unknown key "calls"'],
  ])("refuses %j", (line, message) => {
    expect(load(HEAD + line)).toContain(message);
  });

  it("reports those of every file at once", () => {
    const message = load({
      "s/a.yaml": `${HEAD}timezone: Mars\nset: live\nsteps: [{action: nope}]`,
      "s/b.yaml": HEAD,
      "s/c.yaml": "",
      "s/d.yaml": "test_id: d\ncontracts: ../gone",
    });
    expect(
      message
        .split("\n")
        .map((line) => line.split(": ")[0])
        .sort(),
    ).toEqual(
      ["a.yaml:4:11", "a.yaml:5:6", "a.yaml:6:18", "b.yaml:1:10", "c.yaml:1:1", "d.yaml:1:1", "d.yaml:2:12"].map(
        (place) => `s/${place}`,
      ),
    );
    expect(message).toContain('another scenario has the test_id "t" too (s/a.yaml:1:10)');
  });

  it("refuses a folder with no scenarios", () => {
    expect(load({ "s/notes.txt": "" })).toBe("s: there are no scenarios here");
  });
});
