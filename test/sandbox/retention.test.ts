import { randomBytes } from "node:crypto";
import { expect, it, onTestFinished, vi } from "vitest";
import { Store } from "../../dist/store/store.js";
import { paysTwice, VAGUE } from "../dashboard/support.js";
import { agentAt, CHECKOUT, project } from "../runner/support.js";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";
import { storeOf } from "../support/store.js";

const CHARGE = { order_id: "A", cents: 1 };
const idsIn = async (box) => (await box.control("/api/traces")).json().traces.map(({ trace_id }) => trace_id);
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

it("a trace that is pruned beside the sandbox begins anew with its next call", async () => {
  const box = await serve({ files: shopFiles() });
  const first = await box.call("open", "charge", CHARGE);
  await toolquake(["prune", "--keep", 0], { cwd: box.cwd });
  expect(await box.call("open", "charge", CHARGE)).toMatchObject({ status: 200, text: first.text });
  expect((await box.trace("open")).state.charges).toHaveLength(1);
});

it("a later trace with the id of a replay's original is not taken for it", async () => {
  const box = await serve({ files: shopFiles() });
  await box.call("reused", "charge", CHARGE);
  const { trace_id } = (await box.control("/api/traces/reused/replay", {})).json();
  await box.call(trace_id, "charge", CHARGE);
  const view = async () => (await box.control(`/api/dashboard/replay?id=${trace_id}`)).json();
  expect((await view()).has_original).toBe(true);

  await toolquake(["prune", "--keep", 1], { cwd: box.cwd });
  await box.call("reused", "search", { query: "unrelated" });
  expect((await view()).has_original).toBe(false);
  expect(JSON.stringify(await view())).not.toContain("unrelated");
  expect((await box.control("/api/dashboard/trace?id=reused")).text).not.toContain(trace_id);
});

it("--keep-days spares open traces, runs with a review and the evidence of an issue", async () => {
  const { cwd, run } = project({}, { "v.yaml": { ...CHECKOUT, ...VAGUE } });
  const { url } = await agentAt(paysTwice);
  const runs = [];
  for (const more of [["v.yaml"], [], []]) runs.push((await run(...more, "--agent", url)).json());
  const [reviewed, cited] = runs;

  const box = await serve({ cwd });
  const { attempt_id, checks } = reviewed.attempts.find(({ status }) => status === "REVIEW_REQUIRED");
  const { check_id } = checks.find(({ status }) => status === "INCONCLUSIVE");
  await box.control("/api/reviews", { attempt_id, check_id, status: "PASS", reason: "It is polite." });
  const store = await Store.open(storeOf(cwd), {
    create: false,
  });
  onTestFinished(() => store.close());
  await store.issues.tie("shop/agent", 1, [{ scenario: "checkout", rules: [] }], [cited.run_id]);
  for (const trace_id of ["opened", "closed"]) await box.open({ trace_id });
  await box.control("/api/traces/closed/close", {});
  await box.call("in-use", "list_files");

  const kept = [reviewed, cited].flatMap(({ attempts }) => attempts.map(({ trace_id }) => trace_id));
  const left = async () => (await idsIn(box)).sort();
  await serve({ cwd, args: ["--keep-days", "0"] });
  await eventually(left).toEqual([...kept, "opened", "in-use"].sort());
  await serve({ cwd, args: ["--keep-days", "0", "--idle-s", "0.1"] });
  await eventually(left).toEqual([...kept, "opened"].sort());
  expect((await box.control("/api/labels")).json().cases).toHaveLength(1);
});

it("--keep-mb deletes the least recently used, and says when what it spares does not fit", async () => {
  const cwd = folder(shopFiles());
  const box = await serve({ cwd });
  // PostgreSQL would compress a text that repeats.
  const fill = (id) => box.call(id, "charge", { ...CHARGE, note: randomBytes(150_000).toString("base64") });
  const ids = Array.from({ length: 10 }, (_, nth) => `t${nth}`);
  for (const id of ids) await fill(id);
  await box.call("t0", "renew");

  const pruning = await serve({ cwd, args: ["--keep-mb", "1", "--idle-s", "0.1"] });
  await eventually(() => idsIn(box)).not.toContain("t5");
  expect(await idsIn(box)).toEqual(expect.arrayContaining(["t0", "t9"]));

  await box.open({ trace_id: "opened" });
  for (const _ of ids) await fill("opened");
  await vi.waitUntil(() => pruning.printed.stderr.includes("the store is over --keep-mb 1"), 60_000);
  expect((await box.trace("opened")).calls).toHaveLength(10);
});
