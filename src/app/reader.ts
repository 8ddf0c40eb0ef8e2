import { openQuestions } from "../checks/grade.js";
import { UserError } from "../core/errors.js";
import type { Evidence } from "../evidence/evidence.js";
import type { ModelClient } from "../model/client.js";
import { judgeReader } from "../readers/judge.js";
import type { Reader } from "../readers/reader.js";
import { type ModelReading, questionKey } from "../reading/question.js";

export const READERS = ["rules", "judge", "local"] as const;

export interface ReaderOptions {
  /** By default the judge, where there is one. */
  reader?: (typeof READERS)[number];
  /** For `local`: a model's name on the hub, or its folder. */
  readerModel?: string;
  onDownload?(message: string): void;
}

/** A local model is loaded now, so that what is wrong with it is known before any agent runs. */
export async function readerFor(options: ReaderOptions, judge?: ModelClient): Promise<Reader | undefined> {
  const { readerModel, reader = readerModel ? "local" : judge ? "judge" : "rules" } = options;
  if (readerModel && reader !== "local") throw new UserError("--reader-model goes with --reader local");
  if (reader === "rules") return undefined;
  if (reader === "local")
    return (await import("../readers/local/reader.js")).localReader(readerModel, options.onDownload);
  if (!judge) throw new UserError("--reader judge needs --judge-url and --judge-model");
  return judgeReader(judge);
}

/** Readings of all that the rules leave open. An earlier one stands, unless another reader is named or its reader failed. */
export async function readingsOf(
  evidence: Evidence,
  reader: Reader | undefined,
  earlier: readonly ModelReading[] = [],
  stop?: AbortSignal,
): Promise<ModelReading[]> {
  const standing = earlier.filter(({ reader: name, problem }) => !reader || (name === reader.name && !problem));
  if (!reader) return standing;
  const readings: ModelReading[] = [];
  // One reading may settle further questions, or raise them.
  for (
    let [open] = openQuestions(evidence);
    open && !stop?.aborted;
    [open] = openQuestions({ ...evidence, readings })
  ) {
    const key = questionKey(open);
    const read = standing.find((old) => old.key === key) ?? (await reader.read(open, stop));
    readings.push({ key, reader: reader.name, ...read, asked: { kind: open.kind, tool: open.context.tool } });
  }
  return readings;
}
