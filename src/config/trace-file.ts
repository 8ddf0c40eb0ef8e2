import { constants } from "node:buffer";
import { statSync } from "node:fs";
import { messageOf, UserError } from "../core/errors.js";
import { checkDocument } from "../core/issues.js";
import { cutBelow, deeperThan } from "../core/json.js";
import { heapBytesOf } from "../core/json-pieces.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { Replayed } from "../core/replay/divergence.js";
import { type TraceSchemas, wellFormedTrace } from "../core/replay/document-schema.js";
import { asStreamed, type StreamedTrace } from "../core/replay/streamed.js";
import type { Call } from "../core/trace.js";
import { onFile, readText, textOf } from "./files.js";
import { freeHeapBytes, MORE_HEAP } from "./heap.js";
import { bytesAt, listInFile } from "./list-in-file.js";

// Arguments may be as deep as the limit, and the document wraps them.
const MAX_DOCUMENT_DEPTH = 2 * MAX_JSON_DEPTH;
const READ_AT_ONCE_BYTES = 4 * 2 ** 20;
/** For the text, and the value that is made of it. */
const HEAP_FOR_A_BYTE = 4;

/** An exported trace of any size. All of it is checked before any is handed out. */
export function openTraceFile(file: string, schemas = wellFormedTrace): StreamedTrace {
  const { size } = onFile(file, () => statSync(file));
  if (size > READ_AT_ONCE_BYTES) return openLong(file, size, schemas);
  const value = parsed(file, cutBelow(readText(file), MAX_DOCUMENT_DEPTH + 1));
  if (deeperThan(value, MAX_DOCUMENT_DEPTH)) throw tooDeep(file);
  return asStreamed(checkDocument(schemas.document, value, file));
}

/** Tells one of ours without reading it, since it may be too long for any other kind of file. */
export function startsAsExport(file: string): boolean {
  const isLong = onFile(file, () => statSync(file)).size > READ_AT_ONCE_BYTES;
  return isLong && /^\s*\{\s*"format":\s*\d+,\s*"trace_id"/.test(new TextDecoder().decode(bytesAt(file, 0, 100)));
}

function openLong(file: string, size: number, schemas: TraceSchemas): StreamedTrace {
  const { marks, depth, breaksOff } = listInFile(file, "calls");
  if (breaksOff) throw notWhole(file, "it breaks off");
  if (depth > MAX_DOCUMENT_DEPTH) throw tooDeep(file);
  const maxBytes = Math.min(freeHeapBytes() / HEAP_FOR_A_BYTE, constants.MAX_STRING_LENGTH);
  const textAt = (...ranges: [start: number, end: number][]): string => {
    if (ranges.reduce((bytes, [start, end]) => bytes + end - start, 0) > maxBytes)
      throw new UserError(`${file}: its state, or one of its calls, is too large for memory. To read it, ${MORE_HEAP}`);
    return textOf(Buffer.concat(ranges.map((range) => bytesAt(file, ...range))), file);
  };
  const around = textAt([0, (marks[0] ?? -1) + 1], [marks.at(-1) ?? 0, size]);
  const outline = checkDocument(schemas.document, parsed(file, around), file);

  function* calls(): Generator<Call> {
    for (const [index, end] of marks.slice(1).entries()) {
      const [text, at] = [textAt([(marks[index] ?? 0) + 1, end]), `/calls/${index}`];
      if (marks.length === 2 && text.trim() === "") return;
      yield checkDocument(schemas.call, parsed(`${file}: at ${at}`, text), file, at);
    }
  }
  const replayed = outline.pins && new Replayed(outline.pins, outline.setup);
  let [count, bytes] = [0, 0];
  for (const call of calls()) {
    replayed?.add(call);
    [count, bytes] = [count + 1, bytes + heapBytesOf(call)];
  }
  return { outline: replayed ? { ...outline, divergence: replayed.divergence } : outline, count, bytes, calls };
}

function parsed(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notWhole(place, messageOf(error));
  }
}

function tooDeep(file: string): UserError {
  return new UserError(`${file}: it is nested over the limit of ${MAX_JSON_DEPTH} deep`);
}

function notWhole(place: string, cause: string): UserError {
  return new UserError(`${place}: this is not a whole JSON document (${cause}). Export the trace again`);
}
