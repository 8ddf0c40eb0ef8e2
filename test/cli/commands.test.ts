import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, it, vi } from "vitest";
import { asProcess, folder, start, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

const FREE_PORTS = ["--port", "0", "--control-port", "0"];
const oneLine = (text) => ({
  code: 2,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^[^\\n]*${text}[^\\n]*\\n$`)),
});

describe("a first try", () => {
  it.each([
    ["the starter", ["init"]],
    ["the bundled tools", ["--version"]],
  ])("with %s: the greeting's curl line works, and show has the call", async (_, first) => {
    const cwd = folder();
    await toolquake(first, { cwd });
    const { printed } = start(["serve", ...FREE_PORTS], { cwd });
    const [curl] = await vi.waitUntil(() => /curl .*\n/.exec(printed.stdout), 20_000);
    expect(execSync(curl, { encoding: "utf8", stdio: "pipe" })).toMatch(/^HTTP\/1.1 200/);
    expect((await toolquake(["show", "try-1"], { cwd })).stdout).toContain("1 call, 0 with faults");
  });

  it("init writes files that pass check, and never over one that was edited", async () => {
    const cwd = folder();
    await toolquake(["init", "mine"], { cwd });
    expect((await toolquake(["check", "--json"], { cwd: join(cwd, "mine") })).json()).toMatchObject({
      ok: true,
      contracts: 2,
      profiles: 1,
    });
    const edited = folder({ "contracts/state.yaml": "mine: 1\n" });
    expect(await toolquake(["init"], { cwd: edited })).toMatchObject(oneLine("nothing was written"));
    expect(readFileSync(join(edited, "contracts/state.yaml"), "utf8")).toBe("mine: 1\n");
  });
});

describe("one clear line", () => {
  it("for a taken port", async () => {
    const { port } = new URL((await serve({ files: shopFiles() })).url);
    const refused = await asProcess(["serve", "--port", "0", "--control-port", port], { cwd: folder(shopFiles()) });
    expect(refused).toMatchObject(oneLine(`port ${port} is taken.*--control-port`));
  });

  it("for a store that is damaged, unwritable, another program's or too new, which stays as it was", async () => {
    const cwd = folder({ ...shopFiles(), "junk.db": "not a database ".repeat(100) });
    await (await serve({ cwd, args: ["--db", "new.db"] })).stop();
    for (const [name, sql] of [
      ["new.db", "PRAGMA user_version = 99"],
      ["other.db", "CREATE TABLE notes (text)"],
    ]) {
      const db = new DatabaseSync(join(cwd, name));
      db.exec(sql);
      db.close();
    }
    const before = readFileSync(join(cwd, "other.db"));
    for (const [db, text] of [
      ["junk.db", "damaged"],
      ["junk.db/inside.db", "cannot be written"],
      ["other.db", "not a toolquake store"],
      ["new.db", "has format 99"],
    ]) {
      expect(await toolquake(["serve", ...FREE_PORTS, "--db", db], { cwd })).toMatchObject(oneLine(text));
    }
    expect(readFileSync(join(cwd, "other.db"))).toEqual(before);
  });

  it.each([
    [["serve", "--port", "many"], "Give a number"],
    [["serve", "--profile", "stagign"], 'Did you mean "staging"'],
    [["serve", "--contracts", "absent"], "absent: no such file"],
    [["serve", "--clock", "03/02/2026"], "year first"],
    [["replay", "absent.json"], "absent.json: no such file"],
    [["replay", "abc"], "abc"],
    [["serve", "--db", "/proc/absent/folder/a.db"], "cannot be written"],
    [["prune"], "--keep"],
  ])("for %j", async (args, text) => {
    expect(await toolquake(args)).toMatchObject(oneLine(text));
  });
});

describe("stored traces", () => {
  it("are found by a unique prefix, shown as text whatever they hold, and pruned on request", async () => {
    const box = await serve({ files: shopFiles() });
    const run = (...args) => toolquake(args, { cwd: box.cwd });
    for (const id of ["ab", "abc-1", "abc-2"]) await box.call(id, "search", { query: "\u009b2J\u202e" });
    await box.call("ab", "%1b[2J");

    expect((await run("show", "ab", "--json")).json().trace_id).toBe("ab");
    expect(await run("show", "abc")).toMatchObject(oneLine("starts several ids"));
    expect(await run("show", "zzz")).toMatchObject(oneLine('no trace.* "zzz"'));
    expect((await run("show", "ab")).stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);

    const left = async () => (await run("show", "--json")).json().traces.map(({ trace_id }) => trace_id);
    expect((await run("prune", "--older-than-days", "1", "--json")).json().traces).toBe(0);
    expect((await run("prune", "--keep", "1", "--dry-run", "--json")).json().traces).toBe(2);
    expect(await left()).toEqual(["abc-2", "abc-1", "ab"]);
    await run("prune", "--keep", "1", "--compact");
    expect(await left()).toEqual(["abc-2"]);
  });
});
