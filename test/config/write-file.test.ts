import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createFile, draftOf, writeFile } from "../../src/app/write-file.js";
import { dataFilesAt } from "../../src/config/files.js";
import { folder, MAIN } from "../support/cli.js";

const read = (...path) => readFileSync(join(...path), "utf8");

describe("a file that we write", () => {
  it("is the old one until it is whole, and no command takes its draft for data", () => {
    const root = folder({ "a.yaml": "old" });
    const draft = draftOf(join(root, "a.yaml"));
    draft.write("ne");
    expect([read(root, "a.yaml"), dataFilesAt(root)]).toEqual(["old", [join(root, "a.yaml")]]);
    draft.write("w");
    draft.finish();
    expect([read(root, "a.yaml"), readdirSync(root)]).toEqual(["new", ["a.yaml"]]);
  });

  it("is not left in part by an import that runs out of room", () => {
    const cwd = folder({
      "tools.json": JSON.stringify([{ name: "a", description: "x ".repeat(5000), inputSchema: {} }]),
    });
    const command = [process.execPath, MAIN, "import", "tools.json", "--out", "c"];
    const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 2; exec "$@"', "sh", ...command], { cwd });
    expect([status, String(stderr), readdirSync(join(cwd, "c"))]).toEqual([
      2,
      expect.stringContaining("a.yaml: file too large"),
      [],
    ]);
  });

  it("keeps its permissions, and the links to it", () => {
    const root = folder({ real: "old" });
    chmodSync(join(root, "real"), 0o660);
    for (const name of ["real", "unmade"]) {
      symlinkSync(name, join(root, `to-${name}`));
      writeFile(join(root, `to-${name}`), "new");
      expect([read(root, name), lstatSync(join(root, `to-${name}`)).isSymbolicLink()]).toEqual(["new", true]);
    }
    expect(statSync(join(root, "real")).mode & 0o777).toBe(0o660);
  });

  it("may be a pipe", () => {
    const script = `(await import("${join(MAIN, "../../app/write-file.js")}")).writeFile("/dev/stdout", "text")`;
    const command = [process.execPath, "--input-type=module", "-e", script];
    expect(String(execFileSync("sh", ["-c", '"$@" | cat', "sh", ...command]))).toBe("text");
  });

  it("that must be new does not replace one which appeared meanwhile", () => {
    const root = folder();
    const draft = draftOf(join(root, "a"));
    writeFileSync(join(root, "a"), "theirs");
    expect(draft.finishIfNew()).toBe(false);
    draft.discard();
    expect(() => createFile(join(root, "a"), "ours")).toThrow("this file exists");
    createFile(join(root, "b"), "ours");
    expect(readdirSync(root).map((name) => read(root, name))).toEqual(["theirs", "ours"]);
  });
});
