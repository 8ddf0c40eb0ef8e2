// The seam itself: an answerer that takes time, and changes the trace's state as a handler would.
import { expect, it } from "vitest";
import { contractSchema } from "../../src/core/contract/schema.js";
import { DEFAULT_CLOCK } from "../../src/core/engine/world.js";
import { asStreamed } from "../../src/core/replay/streamed.js";
import { firstDifference } from "../../src/core/replay/verify.js";
import { Sandbox } from "../../src/sandbox/sandbox.js";
import { Store } from "../../src/store/store.js";

it("is asked once for a call: its result and changes are recorded, and resuming and replay read them", async () => {
  const store = await Store.open(":memory:", { create: true });
  const contracts = [contractSchema.parse({ tool_name: "count", input_schema: {}, upstream: "http://127.0.0.1" })];
  const setup = { contracts, rules: [], initial_state: { total: 0 }, clock: DEFAULT_CLOCK };
  const asked = [];
  const answerer = {
    async answer({ scope: { input, state } }) {
      asked.push(input.by);
      if (input.by === 0) throw new Error("it broke");
      const after = state.total + input.by;
      const changes = [{ op: "update", collection: "total", before: state.total, after }];
      return { result: { status: 200, output: after, upstream: { took_ms: 1 } }, changes };
    },
  };
  const afterRestart = async (by) => {
    const observer = { call() {}, notice() {} };
    const sandbox = new Sandbox({ store, setup, answerer, observer, idleMs: 0, timeScale: 1 });
    const trace = await sandbox.find({ traceId: "one" });
    return (await sandbox.call(trace, { tool: "count", arguments: { by }, via: "http" })).call;
  };

  expect((await afterRestart(2)).result.output).toBe(2);
  expect(await afterRestart(0)).toMatchObject({ sandbox_error: "internal", changes: [] });
  expect((await afterRestart(3)).result.output).toBe(5);
  const trace = await store.traces.read("one");
  expect([asked, trace.state, await firstDifference(asStreamed(trace))]).toEqual([[2, 0, 3], { total: 5 }, undefined]);
  await store.close();
});
