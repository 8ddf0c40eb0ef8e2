import { addAbortListener } from "node:events";
import { finished } from "node:stream/promises";
import { clip } from "../core/words.js";
import type { ProgramRun } from "../evidence/examination.js";
import type { Running } from "./workspace.js";

const MAX_OUTPUT_BYTES = 2 ** 20;
const KEPT_CHARS = 8000;
/** A process that left the group may hold the output open after the program has exited. */
const DRAIN_MS = 1000;

type Watched = Omit<ProgramRun, "image">;

/** Waits until a program exits, runs out of time or floods its output. The caller ends what is still running. */
export async function watch(running: Running, timeoutS: number, stop?: AbortSignal): Promise<Watched> {
  const startedMs = performance.now();
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let [bytes, timer, onStop] = [0, undefined as NodeJS.Timeout | undefined, undefined as Disposable | undefined];
  const { ending, exit_code } = await new Promise<Pick<Watched, "ending" | "exit_code">>((resolve, reject) => {
    timer = setTimeout(resolve, timeoutS * 1000, { ending: "timed_out", exit_code: null });
    onStop = stop && addAbortListener(stop, () => reject(new Error("the run was stopped")));
    const drained = (["stdout", "stderr"] as const).map((name) => {
      running[name].on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > MAX_OUTPUT_BYTES) resolve({ ending: "flooded", exit_code: null });
        else output[name].push(chunk);
      });
      return finished(running[name]).catch(() => {});
    });
    running.exitCode.then((exit_code) => {
      const exited = (): void => resolve({ ending: "exited", exit_code });
      clearTimeout(timer);
      setTimeout(exited, DRAIN_MS).unref();
      Promise.all(drained).then(exited);
    }, reject);
  }).finally(() => {
    clearTimeout(timer);
    onStop?.[Symbol.dispose]();
  });
  const kept = (chunks: Buffer[]): string => clip(Buffer.concat(chunks).toString(), KEPT_CHARS);
  return {
    ending,
    exit_code,
    stdout: kept(output.stdout),
    stderr: kept(output.stderr),
    duration_ms: Math.round(performance.now() - startedMs),
    timeout_s: timeoutS,
  };
}
