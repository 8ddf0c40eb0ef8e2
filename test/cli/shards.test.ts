import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { planDifference, shardPlan, shareOf } from "../../src/runner/shard.js";
import { folder, toolquake } from "../support/cli.js";

const CHARGE = {
  user_input: "Please charge my card for order A-1001.",
  faults: [{ tool: "charge_card", fault: "connection_reset", phase: "after", calls: [1], probability: 0.5 }],
  expected_state: ["length(state.charges) == `1`"],
};
const cwd = folder({
  "scenarios/a.yaml": { test_id: "a", ...CHARGE },
  "scenarios/b.yaml": { test_id: "b", ...CHARGE, input_variants: ["colloquial"] },
});
const command = (...args) => toolquake(args, { cwd });
const run = (db, ...args) =>
  command("run", "scenarios", "--agent", "demo:naive", "--repeat", "4", "--seed", "7", "--json", "--db", db, ...args);
const merge = (db, ...sources) => command("merge", ...sources, "--db", db, "--json");
const verdicts = ({ attempts }) =>
  attempts.map(({ attempt_id: _id, trace_id: _trace, cost, ...attempt }) => ({ ...attempt, calls: cost.tool_calls }));

function inStore(db, work) {
  const connection = new DatabaseSync(join(cwd, db));
  try {
    return work(connection);
  } finally {
    connection.close();
  }
}
const contents = (db) =>
  inStore(db, (store) =>
    store
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
      .all()
      .map(({ name }) => [name, store.prepare(`SELECT * FROM ${name}`).all()]),
  );
const copy = (from, to) => copyFileSync(join(cwd, from), join(cwd, to));

let whole;
let shards;
beforeAll(async () => {
  const runs = [run("whole.db"), ...[1, 2, 3].map((part) => run(`${part}.db`, "--shard", `${part}/3`))];
  [whole, ...shards] = (await Promise.all(runs)).map(({ json }) => json());
});

describe.concurrent("shards", () => {
  it("merged, give the attempts, seeds and verdicts of one run, and merging again changes nothing", async () => {
    expect(Math.min(whole.counts.PASS, whole.counts.FAIL)).toBeGreaterThan(0);
    const merged = await merge("all.db", "3.db", "1.db", "2.db");
    expect(merged.code).toBe(1);
    expect(verdicts(merged.json())).toEqual(verdicts(whole));
    expect(merged.json().scenarios).toEqual(whole.scenarios);
    const ids = (runs) => runs.flatMap(({ attempts }) => attempts.map((a) => a.attempt_id + a.trace_id)).sort();
    expect(ids([merged.json()])).toEqual(ids(shards));

    const before = contents("all.db");
    expect((await merge("all.db", "1.db", "2.db", "3.db", "./1.db")).json()).toEqual(merged.json());
    expect(contents("all.db")).toEqual(before);
    const regraded = await command("grade", merged.json().run_id, "--db", "all.db", "--json");
    expect(verdicts(regraded.json())).toEqual(verdicts(whole));
  });

  it("that are missing show as NOT_RUN, until they come", async () => {
    const partial = await merge("late.db", "1.db", "3.db");
    expect(partial.stderr).toContain("NOT_RUN: shard 2.");
    expect(partial.json().attempts.map(({ status }) => status)).toEqual(
      whole.attempts.map(({ status }, index) => (index % 3 === 1 ? "NOT_RUN" : status)),
    );
    const completed = (await merge("late.db", "2.db")).json();
    expect([completed.run_id, verdicts(completed)]).toEqual([partial.json().run_id, verdicts(whole)]);
  });

  it("merge when they were held against a baseline", async () => {
    copy("whole.db", "based.db");
    const shard = (await run("based.db", "--shard", "1/3", "--baseline", whole.run_id)).json();
    const merged = verdicts((await merge("based-merged.db", "based.db")).json());
    expect(shard.attempts.some(({ baseline }) => baseline)).toBe(true);
    expect(merged.filter(({ status }) => status !== "NOT_RUN")).toEqual(verdicts(shard));
  });

  it("with nothing to do exit 0, and alone never merge to a pass", async () => {
    expect((await run("idle.db", "--shard", "99/99")).code).toBe(0);
    expect((await merge("idle-merged.db", "idle.db")).code).toBe(3);
  });

  it("bring along tables that merge has never heard of, and their later gradings", async () => {
    const NOTES = `CREATE TABLE replies (note INTEGER REFERENCES notes, text TEXT);
                   CREATE TABLE notes (key INTEGER PRIMARY KEY, attempt INTEGER REFERENCES attempts, text TEXT);`;
    await merge("noted.db", "1.db");
    inStore("noted.db", (store) => store.exec(NOTES));
    for (const part of [2, 3]) {
      copy(`${part}.db`, `noted-${part}.db`);
      const rows = `INSERT INTO notes SELECT NULL, key, attempt_id FROM attempts; INSERT INTO replies SELECT key, text FROM notes`;
      inStore(`noted-${part}.db`, (store) => store.exec(NOTES + rows));
    }
    await command("grade", shards[1].run_id, "--db", "noted-2.db");
    await merge("noted.db", "noted-2.db");
    const merged = (await merge("noted.db", "noted-2.db", "noted-3.db")).json();
    expect([merged.gradings.length, verdicts(merged)]).toEqual([2, verdicts(whole)]);
    const sql = `SELECT replies.text = attempt_id AS kept FROM replies JOIN notes ON notes.key = note JOIN attempts ON attempts.key = attempt`;
    expect(inStore("noted.db", (store) => store.prepare(sql).all()).map(({ kept }) => kept)).toEqual(
      Array(shards[1].planned + shards[2].planned).fill(1),
    );
  });

  it("of another plan, or run twice, are refused by name, and a second run stays apart", async () => {
    await Promise.all([run("seed.db", "--shard", "2/3", "--seed", "8"), run("again.db", "--shard", "1/3")]);
    for (const [other, cause] of [
      ["seed.db", "1.db (shard 1/3) and seed.db (shard 2/3) are not of one run: --seed is 7 in one and 8"],
      ["again.db", "1.db (shard 1/3) and again.db (shard 1/3) are two runs of one shard"],
      ["whole.db", "whole.db: there is no shard"],
      ["absent.db", "absent.db: no such file"],
    ]) {
      expect(await merge("never.db", "1.db", other)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    }
    expect(existsSync(join(cwd, "never.db"))).toBe(false);
    const first = (await merge("nightly.db", "1.db", "2.db")).json();
    expect(await merge("nightly.db", "again.db", "2.db")).toMatchObject({ code: 2 });
    expect((await merge("nightly.db", "again.db")).json().run_id).not.toBe(first.run_id);
  });

  it("whose trace has the id of another are refused whole", async () => {
    await merge("clash.db", "1.db");
    copy("2.db", "clash-2.db");
    const sql = `INSERT INTO traces (trace_id, seed, started_at, time_scale, closed, setup_digest)
                 SELECT 'try-1', seed, started_at, 1, 0, setup_digest FROM traces LIMIT 1`;
    for (const db of ["clash.db", "clash-2.db"]) inStore(db, (store) => store.exec(sql));
    const before = contents("clash.db");
    expect((await merge("clash.db", "clash-2.db")).stderr).toContain('another "try-1" among its traces');
    expect(contents("clash.db")).toEqual(before);
  });

  it.each([
    [["--shard", "1/3"], "--shard needs --seed"],
    [["--shard", "0/3", "--seed", "1"], "I from 1 to N"],
  ])("refuse %j", async (args, message) => {
    const refused = await command("run", "scenarios", "--agent", "demo:naive", ...args);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  it("share out every attempt once, and evenly", () => {
    const evenly = fc.property(fc.nat(200), fc.integer({ min: 1, max: 20 }), (count, total) => {
      const tasks = Array.from({ length: count }, (_, index) => index);
      const shares = Array.from({ length: total }, (_, index) => shareOf(tasks, index + 1, total));
      expect(shares.flat().sort((a, b) => a - b)).toEqual(tasks);
      expect(shares[0].length - shares.at(-1).length).toBeLessThanOrEqual(1);
    });
    fc.assert(evenly, { seed: 1 });
  });

  it("name what differs between their plans", () => {
    const task = (test_id, more = {}, contracts = []) => ({ scenario: { test_id, faults: [], ...more }, contracts });
    const against = (tasks, repeat = 1, total = 2) =>
      planDifference(shardPlan([task("a"), task("b")], "1", 1, 2), shardPlan(tasks, "1", repeat, total));
    expect([
      against([task("a"), task("b")]),
      against([task("a"), task("b")], 2),
      against([task("a"), task("b")], 1, 3),
      against([task("a")]),
      against([task("b"), task("a")]),
      against([task("a"), task("b", {}, [{ tool_name: "t" }])]),
      against([task("a"), task("b", { faults: [{ fault: "hang" }] })]),
      against([task("a"), task("b", { user_input: "Hi" })]),
    ]).toEqual([
      undefined,
      "--repeat is 1 in one and 2 in the other",
      "one is of 2 shards and the other of 3",
      "only one has the scenario b",
      "their scenarios were given in another order",
      "the contracts of b differ",
      "the faults of b differ, in its file or by --profile",
      "the scenario b differs",
    ]);
  });
});
