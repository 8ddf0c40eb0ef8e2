import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { describe, expect, it } from "vitest";

const SRC = join(import.meta.dirname, "../src");
const ANYTHING = ["index.ts", "testcontainers.ts", "finish-build.ts"];
const SEE_ALL_TYPES = ["views", "dashboard"];

/** The arrows of docs/architecture.md. */
const MAY_IMPORT = {
  core: [],
  grading: ["core"],
  config: ["core", "grading"],
  importers: ["core"],
  store: ["core", "grading"],
  sandbox: ["core", "store"],
  server: ["core", "grading", "store", "sandbox"],
  runner: ["core", "grading", "store"],
  search: ["core", "grading"],
  judge: ["core", "grading"],
  views: [],
  report: ["core", "grading", "search", "views"],
  dashboard: ["views"],
  demo: [],
};
const PARTS = Object.keys(MAY_IMPORT);
Object.assign(MAY_IMPORT, { wiring: PARTS, cli: [...PARTS, "wiring"], library: [...PARTS, "wiring"] });

const files = readdirSync(SRC, { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, folder: path.split("/")[0], text: readFileSync(join(SRC, path), "utf8") }));

function importsOf({ text }) {
  const found = text.matchAll(/^(?:import|export) (type )?(?:[^;]*? from )?"([^"]+)";|import\("([^"]+)"\)/gm);
  return [...found].map(([, typeOnly, specifier, lazy]) => ({ typeOnly, specifier: specifier ?? lazy }));
}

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

  it("keeps clocks, timers, chance, I/O and the locale out of core, grading and search", () => {
    const impure =
      /Math\.random|Date\.now|new Date\(\)|performance\.|set(Timeout|Interval|Immediate)|random(UUID|Bytes|Int)|\.localeCompare|\.toLocale|process\.|fetch\(|from "node:(?!crypto")/;
    const pure = files.filter(({ folder }) => ["core", "grading", "search"].includes(folder));
    expect(pure.length).toBeGreaterThan(0);
    expect(pure.filter(({ text }) => impure.test(text)).map(({ path }) => path)).toEqual([]);
  });
});
