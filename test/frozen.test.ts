// What a release stored must open whole in every later one. Never regenerate these samples: add new ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { folder, ROOT, toolquake } from "./support/cli.js";
import { serve } from "./support/serve.js";

const frozen = (name) => readFileSync(join(ROOT, "test/frozen", name));
const withStore = () => folder({ ".toolquake/toolquake.db": gunzipSync(frozen("store-1.db.gz")) });
const exported = JSON.parse(frozen("store-1.json"));

it("a store of format 1 gives the traces and the run that it held, and they replay", async () => {
  const cwd = withStore();
  for (const [id, document] of Object.entries(exported)) {
    expect((await toolquake(["export", id], { cwd })).json()).toMatchObject(document);
    if (document.calls) expect((await toolquake(["replay", id], { cwd })).code).toBe(0);
    else expect((await toolquake(["grade", id, "--json"], { cwd })).json().counts).toEqual(document.counts);
  }
});

it("its traces go on where they were, and its bindings and reviews hold", async () => {
  const box = await serve({ cwd: withStore() });
  const charge = { order_id: "A-1001", cents: 4900, request_id: "k" };
  const again = await box.call("", "charge_card", charge, { headers: { "x-api-key": "frozen-key" } });
  expect([again.headers["x-trace-id"], again.json()]).toEqual(["staging", exported.staging.calls[0].result.output]);
  expect((await box.control("/api/labels")).json().cases).toMatchObject([{ expected: { false_success: "FAIL" } }]);
});

it("a calibration file of format 1 is measured", async () => {
  const cwd = folder({ "labels.json": frozen("calibration-1.json") });
  expect((await toolquake(["calibrate", "labels.json", "--json"], { cwd })).json().cases).toBe(1);
});
