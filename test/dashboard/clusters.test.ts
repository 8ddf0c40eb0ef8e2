import { expect, test } from "vitest";
import { clustersIn } from "../../src/app/clusters.js";
import { withStore } from "../../src/app/lookup.js";
import { asProcess } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";
import { storeOf } from "../support/store.js";

test("clusters read the newest traces of an origin, and pass over one that would fill the heap", async () => {
  const sandbox = await serve({ files: shopFiles() });
  for (const trace_id of ["first", "second", "third"]) {
    const trace = await sandbox.open({ trace_id, rules: [{ fault: "connection_reset", phase: "after", calls: [1] }] });
    for (const _ of [1, 2]) await trace.call("charge", { order_id: "A", cents: 1 });
  }
  const members = (choice) =>
    withStore(storeOf(sandbox.cwd), async (store) =>
      (await clustersIn(store, choice)).ranked.flatMap(({ details }) =>
        details.members.map(({ trace_id }) => trace_id),
      ),
    );
  expect(await members({ origin: "staging", newest: 2 })).toEqual(["third", "second"]);
  expect([await members({ origin: "log" }), await members({ origin: "run" })]).toEqual([[], []]);

  const large = await sandbox.open({ trace_id: "large", rules: [{ fault: "oversized_result", bytes: 8_000_000 }] });
  for (const _ of [1, 2, 3]) await large.call("search", { query: "tea" });
  const env = { NODE_OPTIONS: "--max-old-space-size=100" };
  const { stdout, stderr } = await asProcess(["show", "--clusters"], { cwd: sandbox.cwd, env });
  expect([stdout, stderr]).toEqual([
    expect.stringContaining("3 failing traces"),
    expect.stringContaining("Left out trace large"),
  ]);
});
