import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";

const HOME = process.cwd();
const running = new Set();
let turn = { cwd: HOME, commands: 0, begun: Promise.resolve(), ended: Promise.resolve() };

// A command that outlived its test must not go on into the next file.
let over = false;
afterAll(async () => {
  over = true;
  for (const io of running) io.emit("SIGTERM");
  await turn.ended;
});

/** A process has one working folder. So work in the same folder goes on together, and other work waits for its end. */
async function inFolder(cwd, variables, work) {
  if (turn.cwd !== cwd || turn.commands === 0) {
    const enter = () => {
      process.chdir(cwd);
      Object.assign(process.env, variables);
    };
    const next = { cwd, commands: 0, begun: turn.ended.then(enter) };
    next.ended = new Promise((end) => Object.assign(next, { end }));
    turn = next;
  }
  const mine = turn;
  mine.commands++;
  try {
    await mine.begun;
    return await work();
  } finally {
    if (--mine.commands === 0) {
      for (const name of Object.keys(variables)) delete process.env[name];
      mine.end(process.chdir(HOME));
    }
  }
}

/** Calls the built `run(argv, io)`, and gives its exit code and all that it printed. */
export async function inProcess(args, cwd, variables = {}) {
  const { run } = await import("../../dist/cli/run.js");
  const io = Object.assign(new EventEmitter(), { stdout: new PassThrough(), stderr: new PassThrough(), exit() {} });
  const [stdout, stderr] = [text(io.stdout), text(io.stderr)];
  const code = await inFolder(cwd, variables, () => {
    if (over) throw new Error(`toolquake ${args[0]} was still waiting when its test file ended`);
    running.add(io);
    return run(args.map(String), io).finally(() => running.delete(io));
  });
  io.stdout.end();
  io.stderr.end();
  return { code, stdout: await stdout, stderr: await stderr };
}
