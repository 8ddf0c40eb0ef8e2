// What `explore` and `shrink` share: their flags, and a way to run attempts.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { isFolder } from "../../config/files.js";
import type { Contract } from "../../core/contract/schema.js";
import { UserError } from "../../core/errors.js";
import type { Scenario } from "../../grading/scenario/scenario.js";
import { colorsFor } from "../../report/terminal.js";
import { runAttempt } from "../../runner/attempt.js";
import { randomHex } from "../../runner/ids.js";
import { setupFor } from "../../runner/opening.js";
import { MAX_ATTEMPTS } from "../../runner/plan.js";
import { Strays } from "../../runner/strays.js";
import { Halt, type RunAttempt } from "../../search/lab.js";
import { withStore } from "../../wiring/lookup.js";
import { addAgentOptions, type ChosenAgent } from "../options/agent.js";
import { addHostOptions } from "../options/sandbox.js";
import { dbOption, integerFrom, jsonOption } from "../options/setting.js";
import { type RunningOptions, withRig } from "./running.js";

export interface SearchOptions extends RunningOptions {
  budget: number;
  out: string;
  db: string;
  json?: boolean;
}

export interface Subject {
  chosen: ChosenAgent;
  scenario: Scenario;
  /** Absent where they are a remote sandbox's own. */
  contracts?: Contract[];
}

const ERASE_LINE = "\r\x1b[2K";
const ATTEMPTS_A_LINE = 25;

export function addSearchOptions(command: Command, budget: number): Command {
  addAgentOptions(command, "the time after which an attempt is a hang (default: its budget.seconds, else 30 or more)")
    .option("--budget <attempts>", "the most attempts to make", integerFrom(1, MAX_ATTEMPTS), budget)
    .option("--out <dir>", "where to write regression scenarios", "scenarios/regressions");
  return addHostOptions(command, { port: 0, controlPort: 0 }).addOption(dbOption()).addOption(jsonOption());
}

/** The attempts go to a store in memory: hundreds of failures provoked on purpose would drown the user's own. */
export function withAttempts<T>(
  subject: Subject,
  options: SearchOptions,
  search: (run: RunAttempt) => Promise<T>,
): Promise<T> {
  const { chosen, contracts } = subject;
  if (existsSync(options.out) && !isFolder(options.out))
    throw new UserError(`${options.out}: --out takes a folder, and this is a file`);
  const progress = progressOf(options);
  const job = { chosen, setup: setupFor([subject]), local: true };
  // An agent that was cut off goes on calling its closed trace.
  const note = (line: string): void => (line.includes("(trace_closed)") ? undefined : progress.note(line));
  const voice = { note, stopping: "Stopping. What has been found is kept." };
  return withStore(
    ":memory:",
    (store) =>
      withRig(job, store, { ...options, noAdvice: true }, voice, (rig) => {
        const strays = new Strays(rig.control);
        return search(async (scenario, seed) => {
          const planned = { attempt_id: randomHex(), scenario: scenario.test_id, repeat: 1, seed };
          const task = { planned, scenario, contracts, input: scenario.user_input, interrupt: scenario.interrupt };
          if (!rig.signal?.aborted) progress.next();
          // The search puts its time limit into the scenario, where to exceed it is a failure.
          const attempt = !rig.signal?.aborted && (await runAttempt(task, { ...rig, timeoutS: undefined }, { strays }));
          if (!attempt || rig.signal?.aborted) throw new Halt("the search was stopped");
          return attempt;
        });
      }),
    { create: true },
  ).finally(progress.clear);
}

/** To stderr: one line that is redrawn on a terminal, and a line now and then elsewhere. */
function progressOf({ budget, quiet }: SearchOptions): { next(): void; note(line: string): void; clear(): void } {
  const { stderr } = process;
  const erase = stderr.isTTY && process.env.TERM !== "dumb" ? ERASE_LINE : "";
  let attempts = 0;
  return {
    next() {
      const line = colorsFor(stderr).dim(`attempt ${++attempts} of at most ${budget}`);
      if (!quiet && (erase || attempts % ATTEMPTS_A_LINE === 0)) stderr.write(erase ? erase + line : `${line}\n`);
    },
    note: (line) => void stderr.write(`${erase}${line}\n`),
    clear: () => void stderr.write(erase),
  };
}
