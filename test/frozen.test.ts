// What a release stored must open whole in every later one. Never regenerate these samples: add new ones.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { asStreamed } from "../src/core/replay/streamed.js";
import { firstDifference } from "../src/core/replay/verify.js";
import { SearchStore } from "../src/store/searches.js";
import { Sqlite } from "../src/store/sqlite.js";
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

describe.each(["release-3673f04", "format-2", "format-3", "format-4", "format-5"])("the sample %s", (name) => {
  const db = gunzipSync(frozen(`${name}/store.db.gz`));
  const documents = Object.entries(JSON.parse(gunzipSync(frozen(`${name}/exports.json.gz`))));
  const cwd = folder({ ".toolquake/toolquake.db": db });

  it.each(documents.filter(([, { calls }]) => calls))("the trace %s opens whole, and replays", async (id, trace) => {
    expect((await toolquake(["export", id], { cwd })).json()).toMatchObject(trace);
    const alone = folder({ "trace.json": JSON.stringify(trace) });
    expect((await toolquake(["show", "trace.json", "--json"], { cwd: alone })).json()).toMatchObject(trace);
    expect((await toolquake(["replay", id], { cwd })).stdout).toContain("IDENTICAL");
    expect((await toolquake(["replay", "trace.json"], { cwd: alone })).stdout).toContain("IDENTICAL");
  });

  it.each(documents.filter(([, { attempts }]) => attempts))(
    "the run %s opens whole, and grades alike",
    async (id, run) => {
      expect((await toolquake(["export", id], { cwd })).json()).toMatchObject(run);
      expect((await toolquake(["grade", id, "--json"], { cwd })).json().counts).toEqual(run.counts);
    },
  );
});

it("the search in a store of format 3 has each of its attempts, and they replay", async () => {
  const path = join(folder({ "store.db": gunzipSync(frozen("format-3/store.db.gz")) }), "store.db");
  const db = await Sqlite.open(path, { create: true });
  const searches = new SearchStore(db);
  const [{ search_id }] = await searches.startingWith("c9d9e2ed", 1);
  const names = await db.column("SELECT name FROM search_attempts");
  const attempts = await Promise.all(names.map((name) => searches.attempt(search_id, name)));
  await db.close();
  const differences = await Promise.all(attempts.map(({ trace }) => firstDifference(asStreamed(trace))));
  expect(differences).toEqual(Array(7).fill(undefined));
  expect(attempts.filter(({ verdict }) => verdict.status === "FAIL")).toHaveLength(5);
});

describe("the help of release 3673f04", () => {
  /** The usage line, and each flag with its value, its default and its variable. */
  function promisesIn(help) {
    const options = help.slice(help.indexOf("\nOptions:")).split("\nCommands:")[0];
    const flags = options.split(/\n {2}(?=-)/).slice(1);
    return [
      // An argument may come to take more than one value.
      help.split("\n")[0].replace("[file...]", "[file]"),
      ...flags.flatMap((entry) => {
        const [flag] = entry.split(/ {2}|\n/);
        const details = entry.replace(/\s+/g, " ").match(/TOOLQUAKE_\w+\)|default: ("[^"]*"|[\d.]+)/g) ?? [];
        return [flag, ...details.map((detail) => `${flag} ${detail}`)];
      }),
    ];
  }

  const helps = String(frozen("release-3673f04/help.txt")).split(/^(?=Usage: )/m);
  it.each(helps.map((help) => [/^Usage: toolquake (\w*)/.exec(help)[1], help]))(
    "toolquake %s takes every flag that it took",
    async (command, help) => {
      const { stdout } = await toolquake([command, "--help"].filter(Boolean));
      expect(promisesIn(help).length).toBeGreaterThan(2);
      expect(promisesIn(stdout)).toEqual(expect.arrayContaining(promisesIn(help)));
    },
  );
});
