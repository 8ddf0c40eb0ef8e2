import { messageOf, UserError } from "../core/errors.js";
import { describeIssues } from "../core/issues.js";
import { deeperThan, pointerTo } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { traceDocumentSchema } from "../core/replay/document.js";
import type { TraceDocument } from "../core/trace.js";
import { readText } from "./files.js";

const MAX_REPORTED = 10;
// Arguments may be as deep as the limit, and the document wraps them.
const MAX_DOCUMENT_DEPTH = 2 * MAX_JSON_DEPTH;

/** An exported trace. A machine wrote it, so a mistake is placed by JSON pointer. */
export function loadTraceFile(file: string): TraceDocument {
  const text = readText(file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file}: this is not a whole JSON document (${messageOf(error)}). Export the trace again`);
  }
  if (deeperThan(value, MAX_DOCUMENT_DEPTH))
    throw new UserError(`${file}: it is nested over the limit of ${MAX_JSON_DEPTH} deep`);
  const { data, error } = traceDocumentSchema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const lines = describeIssues(error.issues).map(
    ({ path, message }) => `${file}: at ${path.map(String).reduce(pointerTo, "") || "/"}: ${message}`,
  );
  throw new UserError(lines.slice(0, MAX_REPORTED).join("\n"));
}
