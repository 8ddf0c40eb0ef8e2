import { describe, expect, it, onTestFinished } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations.js";
import { folder, storeVariable, toolquake } from "../support/cli.js";
import { PASSWORD, psql, startPostgres } from "../support/postgres.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

const CHARGE = { order_id: "A", cents: 1 };
const markOf = ({ status, headers }) => [status, headers["x-toolquake-error"]];

it("replicas that start at once on an empty database share the default trace and the binding of *", async () => {
  const cwd = folder(shopFiles());
  const replicas = await Promise.all([1, 2, 3, 4].map(() => serve({ cwd })));
  const tracesOfCalls = async () => {
    const replies = await Promise.all(replicas.map((replica) => replica.call("", "charge", CHARGE)));
    return [...new Set(replies.map(({ headers }) => headers["x-trace-id"]))];
  };
  const [shared, ...others] = await tracesOfCalls();
  expect([others, (await replicas[0].trace(shared)).state.charges.length]).toEqual([[], 4]);
  const bound = await replicas[1].open({ bind: "*" });
  expect(await tracesOfCalls()).toEqual([bound.id]);

  const stranger = await serve({ cwd, args: ["--seed", "another"] });
  expect([shared, bound.id]).not.toContain((await stranger.call("", "renew")).headers["x-trace-id"]);
});

it("while the database is down calls get a marked refusal, and then service resumes by itself", async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  const box = await serve({ files: shopFiles(), args: ["--db", server.url] });
  await box.call("before", "charge", CHARGE);
  expect((await box.control("/api/dashboard/traces")).status).toBe(200);

  server.crash();
  const refused = await Promise.all(["before", "during", ""].map((id) => box.call(id, "charge", CHARGE)));
  expect(refused.map(markOf)).toEqual(Array(3).fill([503, "store_failed"]));
  const views = await Promise.all(["/api/traces", "/api/dashboard/traces"].map((path) => box.control(path)));
  expect(views.map(({ status }) => status)).toEqual([503, 503]);

  server.start();
  for (const id of ["before", "during", ""]) expect((await box.call(id, "charge", CHARGE)).status).toBe(200);
  expect((await box.trace("before")).state.charges).toHaveLength(2);
  expect((await box.control("/api/dashboard/traces")).json().traces).toHaveLength(3);
  const { code, stdout, stderr } = await box.stop();
  expect([code, stderr]).toEqual([0, expect.stringContaining("the database does not answer")]);
  expect(JSON.stringify([stdout, stderr, refused, views])).not.toContain(PASSWORD);
});

describe("--db", () => {
  const url = () => storeVariable(folder()).TOOLQUAKE_DB;

  it.each([
    ["a wrong password", () => url().replace(PASSWORD, `${PASSWORD}2`), "Check the user and the password"],
    ["no such database", () => `${url()}_not`, "Make it with createdb"],
    ["no store", url, "there is no store here"],
    ["a bare / in the password", () => url().replace(PASSWORD, `${PASSWORD}/2`), "Percent-encode"],
    ["another kind of database", () => url().replace("postgres:", "mysql:"), "not a mysql:// one"],
  ])("with %s gets one line that has the remedy and not the password", async (_, db, remedy) => {
    const { code, stderr } = await toolquake(["prune", "--keep", 1, "--db", db()]);
    expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(remedy)]]);
    expect(stderr).not.toContain(PASSWORD);
  });

  it("is printed without its password, and a printed command takes that from PGPASSWORD", async () => {
    const [cwd, db] = [folder(), url()];
    await toolquake(["init"], { cwd });
    const ran = await toolquake(["run", "scenarios", "--agent", "demo:naive", "--db", db], { cwd });
    const words = /toolquake (replay .*)/.exec(ran.stdout)[1].replaceAll("'", "").split(" ");
    expect(words.at(-1)).toBe(db.replace(`:${PASSWORD}`, ""));
    expect(ran.stdout + ran.stderr).not.toContain(PASSWORD);
    expect((await toolquake(words, { cwd, env: { PGPASSWORD: PASSWORD } })).stdout).toContain("duplicate_effect");
    expect((await toolquake(words, { cwd })).stderr).toContain("PGPASSWORD");
    expect((await toolquake(["serve", "--help"], { env: { TOOLQUAKE_DB: db } })).stdout).not.toContain(PASSWORD);
  });

  it("refuses a newer format by name", async () => {
    const db = url();
    await (await serve({ args: ["--db", db] })).stop();
    psql(db, "UPDATE toolquake.format SET format = format + 1");
    expect((await toolquake(["show", "--db", db])).stderr).toContain(`has format ${MIGRATIONS.length + 1}`);
  });

  it("needs no more than a schema that its user owns", async () => {
    const db = url();
    psql(db, "CREATE ROLE modest LOGIN PASSWORD 'modest'");
    const args = ["--db", db.replace(`tester:${PASSWORD}`, "modest:modest")];
    await expect(serve({ args })).rejects.toThrow("Let this user create the schema toolquake");
    psql(db, "CREATE SCHEMA toolquake AUTHORIZATION modest");
    expect((await (await serve({ args })).call("t", "list_files")).status).toBe(200);
  });
});
