// Finds the items of one long list in a JSON file without parsing it, so that each can be parsed by itself.
import { readSync } from "node:fs";
import { tryParse } from "../core/json.js";
import { withOpenFile } from "./files.js";

const CHUNK_BYTES = 2 ** 20;
const MAX_KEY_BYTES = 1000;
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

export function bytesAt(file: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(
    0,
    withOpenFile(file, (descriptor) => readSync(descriptor, bytes, 0, bytes.length, start)),
  );
}

interface ListInFile {
  /** The offsets of its brackets and commas. None where there is no such list. */
  marks: number[];
  /** Of the whole file's nesting. */
  depth: number;
  /** The file ends inside something. */
  breaksOff: boolean;
}

/** The list that the top object has under `name`. */
export function listInFile(file: string, name: string): ListInFile {
  let marks: number[] = [];
  let [depth, deepest, keyAt, inList, inString] = [0, 0, 0, false, false];
  const isNamed = (listAt: number): boolean =>
    listAt - keyAt < MAX_KEY_BYTES && tryParse(String(bytesAt(file, keyAt, listAt)).replace(/:\s*$/, "")) === name;

  /** Gives how many bytes are done with: one more than there are, after a last backslash. */
  function scan(chunk: Buffer, offset: number): number {
    let at = 0;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (inString) {
        at = closingQuote(chunk, at);
        if (at >= chunk.length) break;
        inString = false;
      } else if (byte === QUOTE) {
        inString = true;
        if (depth === 1) keyAt = offset + at;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        deepest = Math.max(deepest, ++depth);
        if (depth === 2 && byte === OPEN_LIST && isNamed(offset + at)) [marks, inList] = [[offset + at], true];
      } else if (byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (inList && depth === 2) marks.push(offset + at);
        if (byte !== COMMA && --depth === 1) inList = false;
      }
    }
    return at;
  }

  for (let offset = 0, done = 1; done > 0; offset += done)
    done = scan(bytesAt(file, offset, offset + CHUNK_BYTES), offset);
  return { marks, depth: deepest, breaksOff: depth > 0 || inString };
}

function closingQuote(chunk: Buffer, from: number): number {
  let at = from;
  while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
  return at;
}
