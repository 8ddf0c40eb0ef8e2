import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { rejectedUnder, validatorOf } from "./schemas.js";

const TOOL = "tool_name: a\ninput_schema: {type: object}\n";
const TASK = "test_id: a\nuser_input: b\n";

describe("the schemas for editors", () => {
  it("accept every bundled file", () => {
    expect(rejectedUnder(ROOT)).toEqual([]);
  });

  it("are named by a relative path in each file that init writes, and accept it", async () => {
    const cwd = folder();
    const { files } = (await toolquake(["init", "--json"], { cwd })).json();
    const own = files.filter((file) => file.endsWith(".yaml") && !file.endsWith("state.yaml"));
    const titles = own.map((file) => {
      const [, path] = /^# yaml-language-server: \$schema=(.*)/.exec(readFileSync(join(cwd, file), "utf8"));
      return JSON.parse(readFileSync(join(cwd, dirname(file), path), "utf8")).title.replace("toolquake ", "");
    });
    expect(titles).toEqual(["contract", "contract", "profile", "scenario"]);
    expect(rejectedUnder(cwd)).toEqual([]);
    expect((await toolquake(["check", "."], { cwd })).code).toBe(0);
  });

  it.each([
    ["contract", `${TOOL}identity: id`, ["identity", "identiy"]],
    ["contract", `${TOOL}upstream: http://127.0.0.1:1\nwrites: true`, ["true", "[]"]],
    ["contract", `${TOOL}responses: [{effects: {insert: a, value: 1}, error: {status: 402}}]`, ["402", "42"]],
    ["contract", "[{tool_name: a, input_schema: {}}]", [", input_schema: {}", ""]],
    ["profile", "rules: [{fault: latency, ms: 1, calls: 2}]", ["latency", "latecny"]],
    ["profile", "[{fault: error, status: 503, tool: [a, b]}]", ["status", "ms"]],
    ["profile", "rules: [{fault: hang, probability: 0.5}]", ["0.5", "50"]],
    ["profile", "rules:", ["rules:", "rule: []"]],
    ["profile", "payments: {type: timeout, html_error: true}\nswarm: true", ["html_error", "html_eror"]],
    ["scenario", `${TASK}faults: {fault: hang}\ntags: a\nsteps:`, ["user_input", "user_inptu"]],
    ["scenario", `${TASK}steps: [{action: a, inject_fault: {fault_type: hang}}]`, ["hang", "hnag"]],
    ["scenario", `${TASK}checks: {loop: {repeats: 8}, budget: off, steps: false}`, ["repeats", "repeat"]],
    ["scenario", `${TASK}checks: {loop: advisory}`, ["loop", "lopo"]],
    ["scenario", `${TASK}evaluation_rules: [{explainability: output contains a}]`, ["explainability", "explain"]],
    ["scenario", `${TASK}evaluation_rules: [{judge: Kind?}, {explainability: {judge: Clear?}}]`, ["judge", "jugde"]],
    ["scenario", `${TASK}acceptance: {required_facts: [In prose, {id: a, any_of: 400}]}`, ["any_of", "anyof"]],
  ])("accept the %s %j, but not with %j", (kind, text, [right, wrong]) => {
    const valid = validatorOf(kind);
    expect([valid(parse(text)), valid(parse(text.replace(right, wrong)))]).toEqual([true, false]);
  });
});
