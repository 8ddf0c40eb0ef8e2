import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { folder, ROOT, storeVariable, toolquake } from "../support/cli.js";
import { psql } from "../support/postgres.js";
import { serve } from "../support/serve.js";

const frozen = (name) => gunzipSync(readFileSync(join(ROOT, "test/frozen", name)));

it.each(["release-3673f04", "format-2", "format-3", "format-4", "format-5"])(
  "the frozen store %s moves whole, and a second move adds nothing",
  async (name) => {
    const cwd = folder({ "old.db": frozen(`${name}/store.db.gz`) });
    const tq = (...args) => toolquake(args, { cwd });
    const file = new DatabaseSync(join(cwd, "old.db"));
    const tables = file.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    const counting = (schema) => `SELECT ${tables.map(({ name }) => `(SELECT count(*) FROM ${schema}.${name})`)}`;
    const counts = Object.values(file.prepare(counting("main")).all()[0]).join("|");
    file.close();

    for (const _ of [1, 2]) {
      expect((await tq("merge", "old.db")).stdout).toContain("Copied all of old.db");
      expect(psql(storeVariable(cwd).TOOLQUAKE_DB, counting("toolquake"))).toBe(counts);
    }
    for (const [id, document] of Object.entries(JSON.parse(frozen(`${name}/exports.json.gz`)))) {
      expect((await tq("export", id)).stdout).toBe((await tq("export", id, "--db", "old.db")).stdout);
      expect((await tq("export", id)).json()).toMatchObject(document);
      if (document.calls) expect((await tq("replay", id)).stdout).toContain("IDENTICAL");
      else expect((await tq("grade", id, "--json")).json().counts).toEqual(document.counts);
    }
  },
);

it("after a move, traces go on where they were, and bindings and reviews hold", async () => {
  const cwd = folder({ "old.db": frozen("store-1.db.gz") });
  await toolquake(["merge", "old.db"], { cwd });
  const box = await serve({ cwd });
  const charge = { order_id: "A-1001", cents: 4900, request_id: "k" };
  const again = await box.call("", "charge_card", charge, { headers: { "x-api-key": "frozen-key" } });
  expect([again.headers["x-trace-id"], again.json()]).toEqual([
    "staging",
    (await box.trace("staging")).calls[0].result.output,
  ]);
  expect((await box.control("/api/labels")).json().cases).toMatchObject([{ expected: { false_success: "FAIL" } }]);
});
