import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { ContractCache, keepContracts } from "../../src/config/contract-cache.js";
import { sha256 } from "../../src/core/draws.js";
import { folder, toolquake } from "../support/cli.js";

const contract = (name, more = "") =>
  `tool_name: ${name}\ndescription: ${"word ".repeat(5000)}\ninput_schema: {}\n${more}`;

function project(files) {
  const cwd = folder(files);
  const kept = join(cwd, ".cache/toolquake/contracts");
  const env = { XDG_CACHE_HOME: join(cwd, ".cache") };
  return {
    cwd,
    env,
    cacheFile: () => join(kept, readdirSync(kept)[0]),
    async check() {
      const { code, stdout, stderr } = await toolquake(["check", "contracts"], { cwd, env });
      return { code, said: stdout + stderr };
    },
  };
}

describe("the cache of checked contracts", () => {
  it("leaves the command's warnings and mistakes as they are", async () => {
    const { cwd, check, cacheFile } = project({
      "contracts/a.yaml": contract("a", "handler: ./a.mjs#a"),
      "contracts/a.mjs": "",
      "contracts/b.yaml": contract("b", "responses:\n  - output: order #12"),
    });
    const first = await check();
    expect(first).toEqual({ code: 0, said: expect.stringContaining("b.yaml:5:13") });
    expect(readFileSync(cacheFile(), "utf8")).toContain('"tool_name":"a"');
    expect(await check()).toEqual(first);

    writeFileSync(join(cwd, "contracts/b.yaml"), "\ntool_name: a\ninput_schema: {}");
    expect((await check()).said).toMatch(/b.yaml:2:12: the name "a" is taken.*a.yaml:1:1/);
    rmSync(join(cwd, "contracts/a.mjs"));
    expect((await check()).said).toContain("a.yaml:4:10: contracts/a.mjs: no such file");
  });

  /** The names of the tools, and how many files had to be checked. */
  function load({ cwd, env }, program = "one", write = writeFileSync) {
    vi.stubEnv("XDG_CACHE_HOME", env.XDG_CACHE_HOME);
    mkdirSync(join(env.XDG_CACHE_HOME, "toolquake/contracts"), { recursive: true });
    keepContracts({ program: () => program, write });
    let checked = 0;
    const cache = new ContractCache([cwd]);
    const [{ tool_name }] = cache.read(join(cwd, "a.yaml"), (text) => {
      checked++;
      return [{ tool_name: text.split(/\s/)[1] }];
    });
    cache.save();
    return [tool_name, checked];
  }

  it("serves only the same text to the same program", () => {
    const here = project({ "a.yaml": contract("a") });
    expect([load(here), load(here)]).toEqual([
      ["a", 1],
      ["a", 0],
    ]);
    writeFileSync(join(here.cwd, "a.yaml"), contract("b"));
    expect([load(here), load(here), load(here, "two")]).toEqual([
      ["b", 1],
      ["b", 0],
      ["b", 1],
    ]);
  });

  it("is passed over where it is damaged or cannot be written", () => {
    const here = project({ "a.yaml": contract("a") });
    load(here);
    const [path, text] = [here.cacheFile(), readFileSync(here.cacheFile(), "utf8")];
    const refuse = () => {
      throw new Error("read-only");
    };
    for (const damaged of ["", text.slice(0, -5), text.replace('"a"', '"z"'), `${sha256("null")}\nnull`]) {
      writeFileSync(path, damaged);
      expect(load(here, "one", refuse)).toEqual(["a", 1]);
    }
  });

  it("is not believed where it came with a copy of the project", () => {
    const here = project({ "a.yaml": contract("a") });
    load(here);
    const json = readFileSync(here.cacheFile(), "utf8").split("\n")[1].replace('"a"', '"edited"');
    writeFileSync(here.cacheFile(), `${sha256(json)}\n${json}`);
    const elsewhere = folder();
    cpSync(here.cwd, elsewhere, { recursive: true });
    rmSync(here.cwd, { recursive: true });
    cpSync(elsewhere, here.cwd, { recursive: true });
    expect(load(here)).toEqual(["a", 1]);
  });
});
