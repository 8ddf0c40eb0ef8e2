import { SandboxError } from "../../../core/errors.js";
import { MAX_FILE_BYTES } from "../../../core/limits.js";
import { CALIBRATION_FORMAT, type CalibrationCase } from "../../../statistics/calibration/file.js";
import { labelsOf } from "../../../statistics/calibration/reviews.js";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";
import type { Commands } from "./trace.js";

/** A calibration file, of a size that `toolquake calibrate` reads. */
export interface LabelsPart {
  text: string;
  /** The attempt with which the next part starts, if there is one. */
  next?: string;
  /** How many attempts were left out, since even alone they would not fit. */
  tooLarge: number;
}

const EVERY_ATTEMPT = 2 ** 31 - 2;
const NOTHING_SETTLED = "No check has been settled under its present expectations. Review one first.";
/** The rest is for the file's own keys. */
const ROOM_BYTES = MAX_FILE_BYTES - 1024;

/** A case for each reviewed attempt, the oldest first. */
export async function labelsPart(store: Store, commands: Commands, from?: string): Promise<LabelsPart> {
  const ids = (await store.reviews.attempts("reviewed", EVERY_ATTEMPT)).attempt_ids.reverse();
  if (from && !ids.includes(from)) unknown("attempt", from);
  const cases: string[] = [];
  let [bytes, tooLarge, next] = [0, 0, undefined as string | undefined];
  for (const id of ids.slice(from ? ids.indexOf(from) : 0)) {
    const labelled = await caseOf(store, commands, id);
    if (!labelled) continue;
    const text = JSON.stringify(labelled);
    const size = Buffer.byteLength(text) + 1;
    if (size > ROOM_BYTES) tooLarge++;
    else if (bytes + size > ROOM_BYTES) {
      next = id;
      break;
    } else {
      cases.push(text);
      bytes += size;
    }
  }
  if (cases.length === 0) {
    const why = tooLarge > 0 ? "Every reviewed attempt is too large for calibrate." : NOTHING_SETTLED;
    throw new SandboxError("no_labels", why, 404);
  }
  const by = `reviews in the dashboard${from || next ? ", exported in parts" : ""}`;
  return { text: `{"format":${CALIBRATION_FORMAT},"labelled_by":"${by}","cases":[${cases}]}`, next, tooLarge };
}

async function caseOf(store: Store, commands: Commands, id: string): Promise<CalibrationCase | undefined> {
  const { attempt: verdict } = (await store.runQueries.graded("attempt_id", id)) ?? {};
  if (!verdict?.trace_id) return undefined;
  const labels = labelsOf(verdict.checks, await store.reviews.of(id));
  const attempt = Object.keys(labels.expected).length > 0 && (await commands.attemptTrace(verdict.trace_id));
  return attempt ? { id, ...labels, attempt, execution: verdict.execution } : undefined;
}
