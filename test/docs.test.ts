import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { FAULTS } from "../src/core/faults/table.js";
import { folder, ROOT, toolquake } from "./support/cli.js";
import { anchorOf, blocksIn } from "./support/docs.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8").replace(/ +\|/g, " |");
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const codeIn = (text) => [...text.matchAll(/`(\w+)`/g)].map(([, word]) => word);

describe("the docs", () => {
  it("list each fault with its settings, phase and cause", () => {
    const rows = [
      ...read("docs/faults.md").matchAll(/^\| `(\w+)` \|([^|]*)\| (either|before|after) \| (.*?)(?: \(.*\))? \|$/gm),
    ];
    const listed = rows.map(([, name, settings, phase, cause]) => [name, { settings: codeIn(settings), phase, cause }]);
    const real = Object.entries(FAULTS).map(([name, { settings, phase, cause }]) => [
      name,
      { settings: Object.keys(settings), phase, cause },
    ]);
    expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(real));
  });

  it("list each bundled profile", () => {
    const names = readdirSync(join(ROOT, "fault-profiles")).filter((name) => name.endsWith(".yaml"));
    expect(names.filter((name) => !read("docs/faults.md").includes(`| \`${name.replace(".yaml", "")}\` |`))).toEqual(
      [],
    );
  });

  it.each(["contracts.md", "import.md", "faults.md", "upstream.md"])("have examples that load in %s", async (page) => {
    const files = Object.fromEntries(blocksIn(page, "yaml").map((text, index) => [`example-${index}.yaml`, text]));
    expect(await toolquake(["check", "."], { cwd: folder({ ...files, "hire.mjs": "" }) })).toMatchObject({
      code: 0,
      stderr: "",
    });
  });

  it("show the example domain as it is", () => {
    expect(read("docs/bike-hire/contracts/hire.mjs")).toContain(blocksIn("contracts.md", "js")[0]);
    expect(blocksIn("end-state.md", "yaml")[0]).toBe(read("docs/bike-hire/scenarios/larger-bike.yaml"));
  });

  it("link only to pages and headings that exist", () => {
    const anchorsIn = (page) => [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) => anchorOf(title));
    const broken = PAGES.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
        .filter(([, path, anchor]) => {
          const target = path ? join(dirname(page), path) : page;
          return !existsSync(join(ROOT, target)) || (anchor && !anchorsIn(target).includes(anchor));
        })
        .map(([link]) => `${page} ${link}`),
    );
    expect(broken).toEqual([]);
  });
});
