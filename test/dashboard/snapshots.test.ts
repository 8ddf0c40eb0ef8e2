import { expect, onTestFinished, test, vi } from "vitest";
import { queriesOf } from "../../src/app/queries.js";
import { Store } from "../../src/store/store.js";
import { TraceQueries } from "../../src/store/trace-queries.js";
import { serve } from "../support/serve.js";
import { storeOf } from "../support/store.js";

test("a view shows one moment, though a call is recorded between two of its queries", async () => {
  const sandbox = await serve();
  const search = () => sandbox.call("moving", "web_search", { query: "tea" });
  await search();
  const store = await Store.open(storeOf(sandbox.cwd), { create: false });
  onTestFinished(() => store.close());
  const queries = queriesOf(store);
  const counts = async () => {
    const { trace, calls } = await (await queries.request("/api/dashboard/trace?id=moving")).json();
    return [trace.calls, calls.length];
  };

  const { outlines } = TraceQueries.prototype;
  const late = vi.spyOn(TraceQueries.prototype, "outlines").mockImplementation(async function (...range) {
    late.mockRestore();
    expect((await search()).status).toBe(200);
    return outlines.apply(this, range);
  });
  expect(await counts()).toEqual([1, 1]);
  expect((await queries.request("/api/dashboard/trace?id=nope")).status).toBe(404);
  expect(await counts()).toEqual([2, 2]);
});
