import { describe, expect, it } from "vitest";
import { agentAt, call, pay, project, statusesOf } from "../runner/support.js";

describe("compare and run --baseline", () => {
  it("run two agents A B B A on the same seeds, and keep each one's headers apart", async () => {
    const order = [];
    const agent = (name, key) =>
      agentAt(async (request, response) => {
        order.push(name);
        response.end(JSON.stringify({ output: await pay(request, key), version: name }));
      });
    const [a, b] = [await agent("A", "key-1"), await agent("B")];
    const { tq } = project({ tags: ["payments"] });
    const agents = ["--baseline-agent", a.url, "--agent", b.url, "--agent-header", "X-Key: for-b-alone"];
    const live = await tq("compare", "s.yaml", ...agents, "--repeat", "4", "--json");
    expect([live.code, order.join("")]).toEqual([1, "ABBAABBA"]);
    expect([a, b].map(({ requests }) => requests[0].headers["x-key"])).toEqual([undefined, "for-b-alone"]);
    const { baseline, candidate } = live.json();
    expect(live.json()).toMatchObject({
      scenarios: [{ scenario: "checkout", change: "regressed", baseline: { passed: 4 }, candidate: { failed: 4 } }],
      tags: [{ tag: "payments", counts: { regressed: 1 }, candidate: { cost: { tool_calls: 2, tokens: null } } }],
      differences: [{ in: "version", detail: "A → B" }],
    });

    const back = await tq("compare", candidate.run_id.slice(0, 8), baseline.run_id);
    expect(back).toMatchObject({ code: 0, stdout: expect.stringMatching(/fixed +checkout +0\/4 → 4\/4 +2 → 2/) });
    const idle = await tq("compare", baseline.run_id, candidate.run_id, "--tag", "payments");
    expect(idle).toMatchObject({ code: 2, stderr: expect.stringContaining("--tag is for running two agents") });
  });

  it("hold an attempt to an earlier run's cost, also once that run is gone", async () => {
    const agent = await agentAt(async (request, _, nth) => {
      if (nth > 1) await call(request.sandbox_url, "get_order", { order_id: "A-1001" });
      return pay(request, "key-1");
    });
    const { tq, run } = project({ checks: { baseline: { slack_ms: 600_000 } } });
    const first = (await run("--agent", agent.url)).json();
    const second = (await run("--agent", agent.url, "--baseline", first.run_id)).json();
    expect([second.seed, statusesOf(first), statusesOf(second)]).toEqual([first.seed, ["PASS"], ["FAIL"]]);
    await tq("prune", "--keep", "1");
    expect((await tq("show", first.run_id)).code).toBe(2);
    const [{ checks }] = (await tq("grade", second.run_id, "--json")).json().attempts;
    expect(checks.filter(({ status }) => status === "FAIL")).toMatchObject([
      { check_id: "baseline", reason: "tool calls went from 2 to 3, over 20% up" },
    ]);
  });
});
