import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { describe, expect, it } from "vitest";
import { CHECKS } from "../src/checks/table.js";
import { groupBy } from "../src/core/collections.js";
import { FAULT_NAMES } from "../src/core/faults/table.js";

const SRC = join(import.meta.dirname, "../src");
const ANYTHING = ["index.ts", "testcontainers.ts", "finish-build.ts"];
const SEE_ALL_TYPES = ["views", "dashboard"];

/** The arrows of docs/architecture.md. */
const MAY_IMPORT = {
  core: [],
  scenario: ["core"],
  reading: ["core"],
  users: ["core"],
  evidence: ["core", "scenario", "reading"],
  checks: ["core", "scenario", "reading", "evidence"],
  statistics: ["core", "scenario", "evidence", "checks"],
  search: ["core", "scenario", "users", "evidence", "checks", "statistics"],
  config: ["core", "scenario", "evidence", "checks", "statistics"],
  network: ["core"],
  importers: ["core", "network"],
  logs: ["core", "reading", "evidence", "importers"],
  answerers: ["core", "network"],
  model: ["core", "network"],
  judge: ["core", "evidence", "model"],
  readers: ["core", "reading", "model"],
  execution: ["core", "evidence"],
  store: ["core", "config", "scenario", "evidence", "statistics"],
  sandbox: ["core", "config", "store"],
  server: ["core", "scenario", "evidence", "statistics", "network", "store", "sandbox"],
  runner: ["core", "scenario", "users", "evidence", "network", "model", "store"],
  views: [],
  report: ["core", "scenario", "evidence", "checks", "statistics", "search", "views"],
  senders: ["core", "network", "report"],
  dashboard: ["views"],
  demo: [],
  wrap: [],
};
const PARTS = Object.keys(MAY_IMPORT);
Object.assign(MAY_IMPORT, { app: PARTS, cli: [...PARTS, "app"], library: [...PARTS, "app"] });
const PURE = ["core", "users", "scenario", "reading", "evidence", "checks", "statistics", "search"];

const files = readdirSync(SRC, { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, folder: path.split("/")[0], text: readFileSync(join(SRC, path), "utf8") }));

function importsOf({ text }) {
  const found = text.matchAll(/^(?:import|export) (type )?(?:[^;]*? from )?"([^"]+)";|import\("([^"]+)"\)/gm);
  return [...found].map(([, typeOnly, specifier, lazy]) => ({ typeOnly, specifier: specifier ?? lazy }));
}

// The library repeats some names in its own terms, and the demo's agents know the sandbox only as clients.
const TYPES = groupBy(
  files
    .filter(({ folder }) => folder !== "library" && folder !== "demo")
    .flatMap(({ path, text }) =>
      [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => ({ name, path })),
    ),
  ({ name }) => name,
);

describe("the layout", () => {
  it("keeps its arrows one way", () => {
    const wrong = files
      .filter(({ folder }) => !ANYTHING.includes(folder))
      .flatMap((file) =>
        importsOf(file)
          .filter(
            ({ specifier, typeOnly }) =>
              specifier.startsWith(".") && !(typeOnly && SEE_ALL_TYPES.includes(file.folder)),
          )
          .map(({ specifier }) => normalize(join(dirname(file.path), specifier)))
          .filter((target) => ![file.folder, ...MAY_IMPORT[file.folder]].includes(target.split("/")[0]))
          .map((target) => `${file.path} imports ${target}`),
      );
    expect(wrong).toEqual([]);
    expect(files.flatMap(importsOf).length).toBeGreaterThan(files.length);
  });

  it("has no circle of imports, even of types", () => {
    const bare = (path) => normalize(path).replace(/\.[jt]sx?$/, "");
    const targetsOf = (file) =>
      importsOf(file).flatMap(({ specifier }) =>
        specifier.startsWith(".") ? bare(join(dirname(file.path), specifier)) : [],
      );
    const left = new Map(files.map((file) => [bare(file.path), targetsOf(file)]));
    // What imports none of the files that are left cannot be in a circle.
    for (let before = Infinity; left.size < before; ) {
      before = left.size;
      for (const [path, targets] of left) if (!targets.some((target) => left.has(target))) left.delete(path);
    }
    expect([...left.keys()]).toEqual([]);
  });

  it("is the one in the docs, whose words are all in the code", () => {
    const page = readFileSync(join(SRC, "../docs/architecture.md"), "utf8");
    const folders = [...page.matchAll(/^\| `(\w+)\/` /gm)].map(([, name]) => name);
    expect(folders.sort()).toEqual(Object.keys(MAY_IMPORT).sort());
    const words = [...page.split("## The way of a call")[0].matchAll(/`([A-Z]\w+)`/g)].map(([, word]) => word);
    expect(words.length).toBeGreaterThan(20);
    expect(words.filter((word) => !TYPES.has(word))).toEqual([]);
  });

  it("gives no name to two exported types", () => {
    expect([...TYPES].filter(([, paths]) => paths.length > 1)).toEqual([]);
  });

  it("names a fault or a check in no list but its table", () => {
    const ids = [...FAULT_NAMES, ...CHECKS.map(({ id }) => id)].filter((id) => id.includes("_"));
    // A profile's short form, and the demo's storm, are written with faults' names as any profile is.
    const allowed = /table\.ts$|short-form\.ts$|demo/;
    const listing = files.filter(
      ({ path, text }) =>
        !allowed.test(path) && ids.filter((id) => new RegExp(`"${id}"|^ *${id}: "`, "m").test(text)).length > 2,
    );
    expect(listing.map(({ path }) => path)).toEqual([]);
  });

  it("keeps clocks, timers, chance, I/O and the locale out of the pure folders", () => {
    const impure =
      /Math\.random|Date\.now|new Date\(\)|performance\.|set(Timeout|Interval|Immediate)|random(UUID|Bytes|Int)|\.localeCompare|\.toLocale|process\.|fetch\(|from "node:(?!crypto")/;
    const pure = files.filter(({ folder }) => PURE.includes(folder));
    expect(pure.length).toBeGreaterThan(0);
    expect(pure.filter(({ text }) => impure.test(text)).map(({ path }) => path)).toEqual([]);
  });
});
