import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { graderFor } from "../../src/app/grader.js";
import { entryOf } from "../../src/evidence/files/entry.js";
import { problemsOfPage } from "../../src/execution/page.js";
import { play } from "../checks/play.js";
import { until } from "../runner/support.js";
import { folder } from "../support/cli.js";
import { attemptWith, judgeAt, opinion, says } from "./support.js";

vi.mock("testcontainers", () => ({
  GenericContainer: class {},
  getContainerRuntimeClient: () => Promise.reject(new Error("Could not find a working container runtime strategy")),
}));

const page = (body) =>
  `<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>T</title></head>\n<body>${body}</body></html>`;
const GUARDED = 'if __name__ == "__main__":\n  pass';

async function examined(files, { options = { allowHostExec: true }, ...fields } = {}) {
  const evidence = play(fields).say("Done.", { files }).evidence();
  const verdict = await (await graderFor(options))(evidence);
  return { ...verdict, check: verdict.checks.find(({ check_id }) => check_id === "files_run") };
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // One that nobody has reaped yet has ended too.
    return !existsSync("/proc/self") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

it.each([
  ["I wrote tool.py.", { "main.py": "", "tool.py": "" }, "tool.py"],
  ["main.py is a library. Run `python3 src/tool.py`.", { "main.py": "", "src/tool.py": "" }, "src/tool.py"],
  ["See util.py and main.py.", { "util.py": "", "main.py": "" }, "main.py"],
  ["请运行tool.py即可", { "main.py": "", "tool.py": "" }, "tool.py"],
  ["Done.", { "a.sh": "", "b.html": "", "c.py": GUARDED, "main.py": "" }, "main.py"],
  ["Done.", { "a.sh": "", "b.html": "", "lib.py": "", "c.py": GUARDED }, "c.py"],
  ["Done.", { "a.sh": "", "b.html": "" }, "b.html"],
  ["The logic is in app.js.", { "app.js": "", "game.html": "" }, "game.html"],
  ["Done.", { "lib.py": "", "a.sh": "" }, "a.sh"],
  ["Done.", [{ path: "./bin\\go", content: "#!/usr/bin/env node\n" }], "bin/go"],
  ["See notes.md.", { "notes.md": "" }, undefined],
])("after %j, the entry of %j is %s", (answer, files, name) => {
  expect(entryOf(play().say(answer, { files }).evidence())?.name).toBe(name);
});

it.each([
  [page("<ul><li>a<li>b</ul><p>x<br><svg><path d=''/></svg><script>if (a<b) s = '<div>'</script><!-- <b> -->"), []],
  [page("\n<div><span>x</div>"), ["<span> on line 4 is not closed"]],
  [page("<div/>"), ["<div> on line 3 is not closed"]],
  [
    page("x").replace("</body></html>", "<b>"),
    ["<b> on line 3", "<body> on line 3", "<html> on line 2"].map((tag) => `${tag} is not closed`),
  ],
  ["<html><body></body></html>", ["there is no <!doctype html>", "there is no <head>"]],
  [page("<div>".repeat(600)), ["its elements are nested over 512 deep"]],
])("page %# has its problems named", (html, problems) => expect(problemsOfPage(html)).toEqual(problems));

describe.concurrent("files_run", () => {
  it("inspects a page with no container", async () => {
    expect((await examined({ "index.html": page("") }, { options: {} })).status).toBe("PASS");
    expect((await examined({ "index.html": page("<div>") }, { options: {} })).status).toBe("FAIL");
  });

  it("does not blame the agent, or use the host, where there is no engine", async () => {
    const mark = join(folder(), "mark");
    const { status, check } = await examined({ "run.sh": `touch ${mark}` }, { options: {} });
    expect([status, existsSync(mark)]).toEqual(["EVAL_ERROR", false]);
    expect(check.reason).toMatch(/no container engine answers.*--allow-host-exec/);
  });

  it.each(["../x.sh", "a/../../x.sh", "..\\x.sh", "/x.sh", "C:\\x.sh", "a\0.sh", ".", "run.sh/x"])(
    "refuses the name %j, and runs nothing",
    (name) => {
      const agent = play().say("Done.", { files: { "run.sh": "", [name]: "" } });
      expect([agent.check("files_run").status, entryOf(agent.evidence())]).toEqual(["FAIL", undefined]);
    },
  );

  it("is an error for files that cannot be read or were never run, and is left out for data or when off", async () => {
    const statusOf = (files) => play().say("Done.", { files }).check("files_run")?.status;
    expect([["main.py"], { "main.py": "" }, { "a.csv": "" }].map(statusOf)).toEqual(["ERROR", "ERROR", undefined]);
    expect(await examined({ "run.sh": "" }, { checks: { files_run: "off" } })).not.toHaveProperty("execution");
  });

  it.each([
    [{ "-e.js": "console.log(require('./lib/a.json').n)", "lib/a.json": '{"n": 7}' }, "PASS", "exited with code 0"],
    [{ "main.js": "null.x" }, "FAIL", 'exited with code 1: "TypeError: Cannot read'],
    [{ "run.sh": "no-such-program" }, "FAIL", "exited with code 127"],
    [{ "run.sh": "kill -9 $$" }, "FAIL", "exited with code 137"],
    [{ "run.sh": "yes" }, "FAIL", "flooded its output"],
  ])("on the host, %j is %s", async (files, status, reason) => {
    const { check, execution } = await examined(files);
    expect(check).toMatchObject({ status, reason: expect.stringContaining(reason) });
    expect(execution.stdout.length).toBeLessThan(8100);
  });

  it("ends a loop at the time limit", async () => {
    const { check } = await examined(
      { "run.sh": "while :; do sleep 1; done" },
      { checks: { files_run: { timeout_s: 0.2 } } },
    );
    expect(check).toMatchObject({ status: "FAIL", reason: '"run.sh" was still running after 0.2 s, and was ended' });
  });

  it.each(["exit", "yes"])("ends the whole process group after %s, and removes the folder", async (last) => {
    const { execution } = await examined({ "run.sh": `sleep 120 &\necho $! $PWD\n${last}` });
    const [pid, scratch] = execution.stdout.split(/\s/);
    await until(() => !isRunning(Number(pid)));
    expect([scratch, existsSync(scratch)]).toEqual([expect.stringContaining("toolquake-files-"), false]);
  });

  it("gives the program none of our environment, leads the judge's evidence, and is kept for grade", async () => {
    const judge = await judgeAt(says(opinion()));
    const env = { TOOLQUAKE_JUDGE_KEY: "hidden-key", CLOUD_SECRET: "hidden-too" };
    const ran = await attemptWith(
      { files: { "run.sh": "env" } },
      { flags: ["--allow-host-exec", ...judge.flags], env },
    );
    expect(ran.attempt).toMatchObject({
      status: "PASS",
      execution: { image: null, stdout: expect.stringContaining("PATH=") },
    });
    expect(ran.stdout).not.toContain("hidden");
    expect(judge.requests[0].messages[1].content).toMatch(/^<files_run>\n\{"entry":"run.sh","ending":"exited"/);
    const { attempt } = await ran.grade();
    expect(attempt).toMatchObject({ execution: { ...ran.attempt.execution, reused: true }, judge: { grade: "B" } });
  });
});
