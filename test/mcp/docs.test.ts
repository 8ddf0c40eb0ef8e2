import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, test } from "vitest";
import { FAULT_NAMES } from "../../src/core/faults/table.js";
import { folder, ROOT, toolquake } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const filesIn = (path) => readdirSync(join(ROOT, path)).filter((name) => parse(name).ext);

test("the code in agents.md is the code that `npm run clients` runs", () => {
  const stacks = filesIn("test/clients/stacks").map((name) => read(`test/clients/stacks/${name}`));
  expect(blocksIn("agents.md", "js|python").sort()).toEqual(stacks.sort());
});

test("clients.md has every fault, and mcp.md every field report", () => {
  for (const fault of FAULT_NAMES)
    expect(read("docs/clients.md")).toMatch(new RegExp(`(^\\||^- .*:|;) \`${fault}\`( +\\||;|$)`, "m"));
  for (const file of filesIn("fault-profiles/field-reports"))
    expect(read("docs/mcp.md")).toContain(`| \`${parse(file).name}\` `);
});

test("the examples in mcp.md are valid", async () => {
  const files = Object.fromEntries(blocksIn("mcp.md", "yaml").map((text, index) => [`${index}.yaml`, text]));
  const { code, stdout, stderr } = await toolquake(["check", ...Object.keys(files)], { cwd: folder(files) });
  expect([Object.keys(files).length, code], stdout + stderr).toEqual([4, 0]);
});

test("the clients' lock file names no registry", () => {
  expect(read("test/clients/package-lock.json")).not.toContain('"resolved"');
});
