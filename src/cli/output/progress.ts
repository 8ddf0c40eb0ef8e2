import { tabulate } from "../../core/collections.js";
import { plural } from "../../core/words.js";
import { type Counts, STATUSES } from "../../grading/documents.js";
import { attemptName } from "../../report/failure.js";
import { colorsFor, excerpt, safe, shortId } from "../../report/terminal.js";
import type { RunObserver } from "../../runner/run.js";

export interface Progress extends RunObserver {
  /** A line that stays. */
  note(line: string): void;
  clear(): void;
}

const BAR_CELLS = 20;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[2K";

/** To stderr: one line that is redrawn on a terminal, and a line for each attempt elsewhere. */
export function showProgress(attempts: number): Progress {
  const { stderr } = process;
  const colors = colorsFor(stderr);
  const live = stderr.isTTY && process.env.TERM !== "dumb";
  const counts: Counts = tabulate(STATUSES, () => 0);
  const startedMs = Date.now();
  let [done, current] = [0, ""];

  const draw = (): void => {
    const filled = Math.floor((done / attempts) * BAR_CELLS);
    const bar = "█".repeat(filled) + colors.dim("░".repeat(BAR_CELLS - filled));
    const tally = STATUSES.filter((status) => counts[status] > 0).map((status) => `${counts[status]} ${status}`);
    const line = [
      bar,
      `${done}/${attempts}`,
      ...tally,
      `${Math.floor((Date.now() - startedMs) / 1000)} s`,
      colors.dim(current),
    ];
    // With wrapping off, a narrow window cuts the line and it can still be erased.
    stderr.write(`${ERASE_LINE}\x1b[?7l${line.join("  ")}\x1b[?7h`);
  };
  let timer: NodeJS.Timeout | undefined;
  const note = (line: string): void => void stderr.write(`${live ? ERASE_LINE : ""}${line}\n`);

  return {
    note,
    planned: (runId, { tasks, seed, agent }) =>
      note(
        colors.dim(
          `run ${shortId(runId)}: ${plural(tasks.length, "attempt")} against ${excerpt(agent, 80)}, seed ${safe(seed)}`,
        ),
      ),
    started({ planned }) {
      if (live) timer ??= setInterval(draw, REDRAW_MS).unref();
      current = excerpt(attemptName(planned), 60);
    },
    ended({ planned }, { status }) {
      counts[status]++;
      done++;
      if (!live && attempts > 1) note(`[${done}/${attempts}] ${status} ${safe(attemptName(planned))}`);
    },
    clear() {
      clearInterval(timer);
      if (live) stderr.write(ERASE_LINE);
    },
  };
}
