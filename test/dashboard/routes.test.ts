import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { calibrationSchema } from "../../src/statistics/calibration/file.js";
import { agentAt, CHECKOUT, project } from "../runner/support.js";
import { http, serve } from "../support/serve.js";
import { changeStore } from "../support/store.js";
import { paysTwice, VAGUE } from "./support.js";

let here, sandbox, run, failed, vague;
const view = async (name, query = {}) =>
  (await sandbox.control(`/api/dashboard/${name}?${new URLSearchParams(query)}`)).json();
const found = async (query) => (await view("traces", query)).traces.map(({ trace_id }) => trace_id);

beforeAll(async () => {
  here = project({}, { "v.yaml": { ...CHECKOUT, ...VAGUE } });
  sandbox = await serve({ cwd: here.cwd });
  run = (await here.run("v.yaml", "--agent", (await agentAt(paysTwice)).url)).json();
  [failed, vague] = ["FAIL", "REVIEW_REQUIRED"].map((wanted) => run.attempts.find(({ status }) => status === wanted));
});

test("traces are found by id, tool, fault and verdict, whoever wrote them", async () => {
  const mine = await sandbox.open({ trace_id: "mine", rules: [{ fault: "html_error" }] });
  await mine.call("web_search", { query: "tea" });
  expect(await found({ search: "mi" })).toEqual(["mine"]);
  expect(await found({ search: "%" })).toEqual([]);
  expect(await found({ tool: "web_search" })).toEqual(["mine"]);
  expect(await found({ fault: "html_error", verdict: "none" })).toEqual(["mine"]);
  expect(await found({ fault: "error" })).toEqual([]);
  expect(await found({ verdict: "FAIL", tool: "charge_card" })).toEqual([failed.trace_id]);
  expect((await sandbox.control("/api/dashboard/traces?verdict=maybe")).status).toBe(422);
});

test.each(["a file", "memory"])("a view of a store in %s is sent again only once that has changed", async (place) => {
  const { control, call } = place === "memory" ? await serve({ args: ["--db", ":memory:"] }) : sandbox;
  const known = {};
  // On PostgreSQL, a write to another test's database counts as a change too.
  await vi.waitFor(async () => {
    known["if-none-match"] = (await control("/api/dashboard/traces")).headers.etag;
    expect((await control("/api/dashboard/traces", undefined, known)).status).toBe(304);
  }, 60_000);
  await call("later", "list_files");
  expect((await control("/api/dashboard/traces", undefined, known)).json().traces[0].trace_id).toBe("later");
});

test("a long trace comes a page at a time, without bodies, and opens on the page of the evidence", async () => {
  const long = await sandbox.open({ rules: [{ fault: "oversized_result", calls: [101] }] });
  for (let made = 0; made < 103; made++) await long.call("list_orders");
  const reply = await sandbox.control(`/api/dashboard/trace?id=${long.id}&at=call:101`);
  expect(reply.json().calls.map(({ seq }) => seq)).toEqual([101, 102, 103]);
  expect(reply.json().pages).toEqual([
    { page: 1, faulted: 0 },
    { page: 2, faulted: 1 },
  ]);
  expect(reply.text.length).toBeLessThan(10_000);
  expect(await view("call", { id: long.id, seq: 101 })).toEqual((await long.read()).calls[100]);
});

test("a run's line, heat map and filters agree with its document", async () => {
  expect((await view("runs")).runs).toMatchObject([{ run_id: run.run_id, counts: run.counts, scenarios: 2 }]);
  const { heat, attempts } = await view("run", { id: run.run_id, fault: "connection_reset" });
  expect(heat).toEqual([
    { scenario: "checkout", fault: "connection_reset", attempts: 1, passed: 0, failed: 1 },
    { scenario: "vague", fault: "none", attempts: 1, passed: 0, failed: 0 },
  ]);
  expect(attempts).toEqual([failed]);
});

test("an export is what the command writes, and is never served as a page", async () => {
  for (const [id, format] of [
    [failed.trace_id, "scenario"],
    [run.run_id, "html"],
  ]) {
    const reply = await sandbox.control(`/api/export?id=${id}&format=${format}`);
    expect(reply.text).toBe((await here.tq("export", id, "--format", format)).stdout);
    expect(reply.headers["content-type"]).toMatch(/^text\/plain/);
  }
  expect((await sandbox.control("/api/export?id=mine&format=scenario")).status).toBe(422);
  expect((await sandbox.control("/api/export?id=s.yaml")).status).toBe(404);
});

test("a review stands beside the machine's verdict, outlives a new grading, and becomes a label", async () => {
  const review = (changes) =>
    sandbox.control("/api/reviews", {
      attempt_id: vague.attempt_id,
      check_id: "budget",
      status: "PASS",
      reason: "Short enough.",
      ...changes,
    });
  expect((await view("review")).items.map(({ attempt_id }) => attempt_id)).toEqual([vague.attempt_id]);
  expect((await sandbox.control("/api/labels")).status).toBe(404);
  expect((await review({ reason: " " })).status).toBe(422);
  expect((await review({ check_id: "expected_state" })).status).toBe(422);
  expect((await review()).status).toBe(201);
  expect((await review({ status: "FAIL", reason: "Too wordy." })).status).toBe(201);

  expect((await here.tq("grade", run.run_id, "--json")).json().counts).toEqual(run.counts);
  expect((await view("review")).items).toEqual([]);
  const { cases } = calibrationSchema().parse((await sandbox.control("/api/labels")).json());
  writeFileSync(join(here.cwd, "labels.json"), (await sandbox.control("/api/labels")).text);
  expect((await here.tq("calibrate", "labels.json")).stdout).toContain("budget");
  expect(cases).toMatchObject([
    {
      expected: { budget: "FAIL" },
      note: "budget: Too wordy.",
      attempt: { trace_id: vague.trace_id },
    },
  ]);
});

test("a filtered search goes on, by its cursor, to the oldest trace", async () => {
  const far = "SELECT 60000, 'far', seed, NULL, started_at, 1, 1, setup_digest, NULL, NULL, NULL FROM traces LIMIT 1";
  changeStore(here.cwd, {
    sqlite: `INSERT INTO traces ${far}`,
    postgres: `INSERT INTO traces OVERRIDING SYSTEM VALUE ${far}`,
  });
  const pages = [await view("traces", { verdict: "FAIL" })];
  while (pages.at(-1).next_cursor)
    pages.push(await view("traces", { verdict: "FAIL", cursor: pages.at(-1).next_cursor }));
  expect(pages.map(({ traces }) => traces.length)).toEqual([0, 0, 1]);
});

test("the page needs no token and all its data does; a real service is called only once that is confirmed", async () => {
  const service = await agentAt(() => "real");
  const files = { "contracts/ship.yaml": { tool_name: "ship", input_schema: {}, upstream: service.url } };
  const locked = await serve({ files, env: { TOOLQUAKE_TOKEN: "secret" } });
  const page = await locked.control("/");
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers["content-security-policy"]).not.toContain("unsafe");
  const views = "traces trace call replay runs run comparison review tools tool try"
    .split(" ")
    .map((name) => `dashboard/${name}`);
  for (const path of [...views, "export", "labels", "reviews"])
    for (const method of ["GET", "POST"])
      expect((await http(`${locked.controlUrl}/api/${path}`, { method })).status).toBe(401);

  const attempt = (more) =>
    locked.control("/api/dashboard/try", { tool: "ship", arguments: {}, ...more }, { authorization: "Bearer secret" });
  expect([(await attempt()).status, service.requests.length]).toEqual([409, 0]);
  expect((await attempt({ reach_upstream: true })).json().call.result.output).toEqual({ output: "real" });
  expect((await locked.stop()).code).toBe(0);
});
