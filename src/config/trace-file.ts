import { messageOf, UserError } from "../core/errors.js";
import { checkDocument } from "../core/issues.js";
import { cutBelow, deeperThan } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { traceDocumentSchema } from "../core/replay/document-schema.js";
import type { TraceDocument } from "../core/trace.js";
import { readText } from "./files.js";

// Arguments may be as deep as the limit, and the document wraps them.
const MAX_DOCUMENT_DEPTH = 2 * MAX_JSON_DEPTH;

export function loadTraceFile(file: string, schema = traceDocumentSchema): TraceDocument {
  const text = readText(file);
  let value: unknown;
  try {
    value = JSON.parse(cutBelow(text, MAX_DOCUMENT_DEPTH + 1));
  } catch (error) {
    throw new UserError(`${file}: this is not a whole JSON document (${messageOf(error)}). Export the trace again`);
  }
  if (deeperThan(value, MAX_DOCUMENT_DEPTH))
    throw new UserError(`${file}: it is nested over the limit of ${MAX_JSON_DEPTH} deep`);
  return checkDocument(schema, value, file);
}
