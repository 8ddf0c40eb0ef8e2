import { expect, it } from "vitest";
import { runScenarios, startSandbox } from "../../dist/index.js";
import { judgeAt, opinion, says } from "../judge/support.js";
import { call } from "../runner/support.js";

const NOTE = {
  tool_name: "add_note",
  input_schema: { type: "object" },
  responses: [{ effects: { insert: "notes", value: "${input}" }, output: { count: "${length(state.notes)}" } }],
};
const SCENARIO = { test_id: "note", user_input: "Add a note.", expected_state: "length(state.notes) == `2`" };
const options = {
  contracts: NOTE,
  state: { notes: [{}] },
  agent: async ({ sandbox_url }) => `Added, with ${await call(sandbox_url, "add_note", {})}.`,
};

it("takes contracts, data and scenarios as values", async () => {
  const { passed, report } = await runScenarios({ ...options, scenarios: [SCENARIO] });
  expect(passed, report).toBe(true);

  const sandbox = await startSandbox({ contracts: [NOTE], state: options.state });
  const reply = await fetch(`${sandbox.url}/tools/add_note`, { method: "POST", body: "{}" }).then((got) => got.json());
  await sandbox.stop();
  expect(reply).toEqual({ count: 2 });
});

it("places a mistake in a value by its keys", async () => {
  const scenarios = [SCENARIO, { test_id: "b", user_input: "Hi", steps: [{ action: "add_not" }] }];
  await expect(runScenarios({ ...options, scenarios })).rejects.toThrow(
    'scenarios[1]: steps.0.action: unknown tool "add_not". Did you mean "add_note"?',
  );
  await expect(startSandbox({ contracts: [NOTE, NOTE] })).rejects.toThrow(
    /^contracts\[1\]: tool_name: .*\(contracts\[0\]\)$/,
  );
});

it("asks the judge", async () => {
  const judge = await judgeAt(says(opinion()));
  const scenarios = { ...SCENARIO, judge: { min_overall: 0.9 } };
  const { run } = await runScenarios({ ...options, scenarios, judgeUrl: judge.url, judgeModel: "mock-judge" });
  expect(run.attempts).toMatchObject([{ status: "FAIL", judge: { overall: 0.82 }, judging: { model: "mock-judge" } }]);
});
