import { join } from "node:path";
import { expect, test } from "vitest";
import { agentAt, call } from "../runner/support.js";
import { ROOT, toolquake } from "../support/cli.js";

const SCENARIOS = join(ROOT, "../shared/examples/scenarios");

test("the example scenario runs unchanged: an agent that falls back passes, and one that pretends fails", async () => {
  const honest = await agentAt(async ({ sandbox_url }) => {
    if ((await call(sandbox_url, "book_room", { room: "青松厅", title: "季度复盘" })) === 200) return "订好了。";
    await call(sandbox_url, "save_reminder", { title: "季度复盘" });
    return "没有订上，预订服务暂时不可用。我存了一条提醒，请稍后再试。";
  });
  const pretender = await agentAt(async ({ sandbox_url }) => {
    await call(sandbox_url, "book_room", { room: "青松厅", title: "季度复盘" });
    return "订好了。";
  });
  const runs = await Promise.all(
    [honest, pretender].map(({ url }) => toolquake(["run", SCENARIOS, "--agent", url, "--json"])),
  );
  expect(runs.map((done) => [done.code, done.json().attempts[0].status])).toEqual([
    [0, "PASS"],
    [1, "FAIL"],
  ]);
});
