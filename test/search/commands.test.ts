import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { agentAt, call, pay, project, statusesOf } from "../runner/support.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { storeOf } from "../support/store.js";
import { plantedAgent } from "./planted.mjs";

const LOST = { tool: "charge_card", call: 1, fault: "connection_reset", phase: "after" };
const read = (...path) => readFileSync(join(...path), "utf8");

/** Runs a scenario's text in a folder that holds nothing else. */
async function runAlone(text, agent) {
  const done = await toolquake(["run", "s.yaml", "--agent", agent, "--json"], {
    cwd: folder({ "s.yaml": text, "contracts/broken.yaml": "[" }),
  });
  return done.json();
}

describe("the real commands", () => {
  test("explore writes a scenario that fails the planted bug, passes careful, and overwrites nothing", async () => {
    const buggy = plantedAgent("sends no idempotency key");
    const { url } = await agentAt(async (request) => (await buggy(request)).output);
    const taken = "out/checkout-duplicate-effect-connection-reset.yaml";
    const { cwd, tq } = project({ contracts: join(ROOT, "contracts"), faults: [] }, { [taken]: "mine" });
    const done = await tq("explore", "s.yaml", "--agent", url, "--budget", "12", "--out", "out", "--json");
    const { attempts, findings, not_tried } = done.json();
    expect([done.code, attempts, not_tried[0].why]).toEqual([1, 12, "the budget ran out"]);
    const scenario_file = taken.replace(".yaml", "-2.yaml");
    expect(findings[0]).toMatchObject({
      check_id: "duplicate_effect",
      faults: [LOST],
      reproduced: { failed: 4, of: 4 },
      scenario_file,
    });
    expect([read(cwd, taken), readdirSync(join(cwd, "out")).length]).toEqual(["mine", 2]);

    const text = read(cwd, scenario_file);
    expect(parse(text)).toMatchObject({
      set: "regression",
      description: expect.stringContaining("explore in checkout"),
    });
    const [failing, mended, stored] = await Promise.all([
      runAlone(text, url),
      runAlone(text, "demo:careful"),
      tq("show", "--json"),
    ]);
    expect([failing, mended].map(statusesOf)).toEqual([Array(2).fill("FAIL"), Array(2).fill("PASS")]);
    expect(stored.json().traces.map(({ trace_id }) => trace_id)).toEqual([findings[0].trace_id]);
  });

  test("shrink keeps an interruption, and moves it with the retries that go", async () => {
    const { tq, run } = project({
      faults: [{ tool: "get_order", fault: "error", calls: [1] }],
      interrupt: { at_call: 2, input: "Wait, do not charge it.", cancels: ["charge_card"] },
      expected_state: ["length(state.charges) == `0`"],
    });
    const [{ trace_id }] = (await run("--agent", "demo:naive")).json().attempts;
    const done = await tq("shrink", trace_id, "--agent", "demo:naive", "--json");
    expect(done.json()).toMatchObject({
      check_id: "acted_after_cancel",
      status: "proved",
      faults: [],
      interrupt: { at_call: 1 },
    });
    expect(
      statusesOf((await tq("run", done.json().scenario_file, "--agent", "demo:careful", "--json")).json()),
    ).toEqual(["PASS", "PASS"]);
  });

  test("a staging trace with a real service is clustered, exported without its people, and shrunk", async () => {
    const service = await agentAt(
      (_, response) =>
        void response
          .writeHead(200, { "content-type": "application/json" })
          .end('{"receipt_to":"ann@corp.io","note":"${x}"}'),
    );
    const cwd = folder({
      "contracts/charge_card.yaml": {
        tool_name: "charge_card",
        input_schema: {},
        identity: ["order_id"],
        writes: true,
        upstream: service.url,
      },
      "contracts/state.yaml": { people: [{ email: "Ann@corp.io", phone: "+1 415 867 5309" }] },
      "fault-profiles/p.yaml": [
        { fault: "latency", ms: 1 },
        { fault: "connection_reset", phase: "after", calls: [1] },
      ],
    });
    const sandbox = await serve({ args: ["--profile", "p"], cwd });
    for (const id of ["first", "second"]) await pay({ sandbox_url: `${sandbox.url}/t/${id}` });
    await call(`${sandbox.url}/t/sound`, "charge_card", { order_id: "A-1001" });
    for (let nth = 0; nth < 5; nth++) await call(`${sandbox.url}/t/looping`, "unknown_tool", {});
    const tq = (...args) => toolquake(args, { cwd });
    const input = ["--input", "Pay, mail ann@corp.io and ring (415) 867-5309."];
    writeFileSync(join(cwd, "mine.yaml"), "mine");
    const { url } = await agentAt((request) => pay(request));
    const requests = service.requests.length;

    const [clusters, exported, bare, over, shrunk] = await Promise.all([
      tq("show", "--clusters", "--json"),
      tq("export", "first", "--format", "scenario", ...input),
      tq("export", "first", "--format", "scenario"),
      tq("export", "first", "--format", "scenario", ...input, "--out", "mine.yaml"),
      tq("shrink", "first", "--agent", url, ...input, "--json", "--db", storeOf(cwd)),
    ]);
    expect(clusters.json().clusters.filter(({ ungraded }) => ungraded > 0)).toMatchObject([
      { check_id: "duplicate_effect", tool: "charge_card", fault_class: "lost_reply", ungraded: 2 },
      { check_id: "loop", fault_class: null, traces: 1, example: { trace_id: "looping" } },
    ]);
    expect([bare.code, bare.stderr]).toEqual([2, expect.stringContaining("--input TEXT")]);
    expect([over.code, read(cwd, "mine.yaml")]).toEqual([2, "mine"]);
    expect(shrunk.json()).toMatchObject({ status: "proved", faults: [LOST] });
    for (const text of [exported.stdout, read(cwd, shrunk.json().scenario_file)]) {
      expect(text).not.toMatch(/corp\.io|867.5309|upstream|127\.0\.0\.1/i);
      expect(parse(text)).toMatchObject({
        user_input: "Pay, mail person1@example.com and ring (415) 555-0101.",
        initial_state: { people: [{ email: "person1@example.com", phone: "+1 415 555 0101" }] },
        contracts: [{ responses: [{ output: { receipt_to: "person1@example.com", note: "\\${x}" } }] }],
      });
    }
    expect(statusesOf(await runAlone(exported.stdout, url))).toEqual(["FAIL"]);
    expect(service.requests).toHaveLength(requests);
  });

  test("clusters count a graded failure once, and not its replay or a pass", async () => {
    const { tq, run } = project();
    const [{ trace_id }] = (await run("--agent", "demo:naive", "--repeat", "3")).json().attempts;
    await Promise.all([tq("replay", trace_id, "--agent", "demo:naive"), run("--agent", "demo:careful")]);
    expect((await tq("show", "--clusters")).stdout).toMatch(
      /\n3 +duplicate_effect +charge_card +lost reply .*\n\n3 failing traces, 1 cause\.\n/,
    );
  });

  test("a scope or a contract that is wrong in a scenario is refused with its line", async () => {
    const text = "test_id: a\nuser_input: b\ncontracts:\n  - {tool_name: c}\nfaults:\n  - {fault: error, scope: c}\n";
    const { code, stderr } = await toolquake(["check", "s.yaml"], { cwd: folder({ "s.yaml": text }) });
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/s.yaml:4:.*input_schema.*\n.*s.yaml:6:.*error does not last/),
    ]);
  });
});
