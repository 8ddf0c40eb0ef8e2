// docs/start.md as a newcomer follows it, from `init` to the CI gate.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder, toolquake } from "./support/cli.js";
import { blocksIn } from "./support/docs.js";

const [init, demo, own, explore, gate] = blocksIn("start.md", "sh").join("").trim().split("\n");

it.each([
  ["node agent.mjs", "js", (code) => code.replace("cents: 4900", '$&, "request_id": "r-1"')],
  ["python3 agent.py", "python", (code) => code.replace('"cents": 4900', '$&, "request_id": "r-1"')],
])("the first steps catch the bug of %s, and the gate passes once it is fixed", async (agent, language, fix) => {
  const [file, [code]] = [agent.split(" ")[1], blocksIn("start.md", language)];
  const cwd = folder({ [file]: code });
  const type = (line) => {
    const words = line.replace(/#.*/, "").match(/"[^"]*"|\S+/g);
    const args = words.slice(2).map((word) => (word === '"node agent.mjs"' ? agent : word));
    return toolquake(args, { cwd });
  };
  const caught = { code: 1, stdout: expect.stringContaining("duplicate_effect") };

  expect((await type(init)).code).toBe(0);
  for (const line of [demo, own, gate]) expect(await type(line), line).toMatchObject(caught);

  writeFileSync(join(cwd, file), fix(code));
  expect((await type(own)).code).toBe(0);
  expect(await type(explore)).toMatchObject({ code: 1, stdout: expect.stringContaining("scenarios/regressions") });
  rmSync(join(cwd, "scenarios/regressions"), { recursive: true });
  expect((await type(gate)).code).toBe(0);
  expect(readFileSync(join(cwd, "reports/junit.xml"), "utf8")).toContain('tests="3" failures="0"');
});
