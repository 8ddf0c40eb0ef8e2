import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { folder, ROOT } from "../support/cli.js";
import { blocksIn } from "../support/docs.js";
import { http } from "../support/serve.js";
import { attempt, install, sh } from "../support/shell.js";

vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 });

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const INSTALL = "npm install --save-dev --prefer-offline --no-audit --no-fund";
const TSC = `'${ROOT}/node_modules/.bin/tsc' --strict --noEmit --module nodenext --target es2022`;

/** Only what npm and git need: no compiler, make or Python. */
const env = { PATH: folder() };
const repository = folder();

beforeAll(async () => {
  symlinkSync(process.execPath, join(env.PATH, "node"));
  for (const name of ["npm", "npx", "git", "sh", "env", "basename", "sed", "uname"])
    symlinkSync(realpathSync(await sh(`command -v ${name}`)), join(env.PATH, name));
  // The working files, so that a change is tested before it is committed.
  await sh(`git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C '${repository}'`);
  await sh("git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm test", {
    cwd: repository,
  });
});

const SOURCES = {
  async tarball() {
    const destination = folder();
    await sh(`npm pack --ignore-scripts --pack-destination '${destination}'`);
    return join(destination, readdirSync(destination)[0]);
  },
  git: async () => `git+file://${repository}`,
};

describe.concurrent.each(Object.keys(SOURCES))("installed from %s, with no compiler", (source) => {
  it("has the command, and a library that a strict program compiles against", async () => {
    const cwd = folder({ "package.json": '{"type": "module"}' });
    const here = { cwd, env };
    await install(`${INSTALL} '${await SOURCES[source]()}'`, here);
    for (const absent of ["toolquake/src", "toolquake/test", "testcontainers", "typescript", "@types/node"])
      expect(existsSync(join(cwd, "node_modules", absent)), absent).toBe(false);

    expect(await sh("npx toolquake demo", here)).toContain("took effect twice");
    await sh("npx toolquake init", here);
    expect((await attempt("npx toolquake run scenarios --agent demo:naive", here)).code).toBe(1);
    for (const lines of blocksIn("ci.md", "sh")) await sh(lines, here);
    expect(readFileSync(join(cwd, "reports/junit.xml"), "utf8")).toContain('tests="6"');

    const server = spawn(
      "node_modules/.bin/toolquake",
      ["serve", "--port", "0", "--control-port", "0", "--json"],
      here,
    );
    try {
      const { url } = JSON.parse(await once(server.stdout, "data"));
      expect((await http(`${url}/tools/get_order`, { body: { order_id: "A-1001" } })).json().cents).toBe(4900);
    } finally {
      server.kill();
    }

    // Without Node's types first: a program need not have them.
    writeFileSync(join(cwd, "bare.ts"), readFileSync(join(import.meta.dirname, "strict-program.ts")));
    await sh(`${TSC} --exactOptionalPropertyTypes --noUncheckedIndexedAccess bare.ts`, { cwd });
    expect(await sh(`node -p 'require("toolquake/schemas/profile.json").title'`, here)).toBe("toolquake profile");

    const examples = [...blocksIn("library.md", "ts"), ...(source === "tarball" ? blocksIn("docker.md", "ts") : [])];
    for (const [index, code] of examples.entries()) writeFileSync(join(cwd, `example-${index}.ts`), code);
    const more = ["@types/node", ...(source === "tarball" ? ["testcontainers"] : [])];
    await install(
      `${INSTALL} --ignore-scripts ${more.map((name) => `'${name}@${devDependencies[name]}'`).join(" ")}`,
      here,
    );
    await sh(`${TSC} --types node --lib es2022 example-*.ts`, { cwd });
  });
});
