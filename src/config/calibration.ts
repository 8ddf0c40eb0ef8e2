import type { Check } from "../checks/check.js";
import { UserError } from "../core/errors.js";
import { deeperThan, tryParse } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { type CalibrationFile, calibrationSchema } from "../statistics/calibration/file.js";
import { readText } from "./files.js";
import { readSource } from "./source.js";

export function loadCalibration(file: string, ownChecks?: readonly Check[]): CalibrationFile {
  const schema = calibrationSchema(ownChecks);
  // These files are large. Sound JSON needs no line numbers, which are slow to keep.
  const value = tryParse(readText(file));
  const quick = deeperThan(value, 2 * MAX_JSON_DEPTH) ? undefined : schema.safeParse(value).data;
  if (quick) return quick;
  const source = readSource(file);
  if (!source) throw new UserError(`${file}: the file is empty. A calibration file has "format" and "cases"`);
  return source.check(schema);
}
