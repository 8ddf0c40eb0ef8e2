import { brotliDecompressSync, unzipSync } from "node:zlib";
import { MAX_BODY_BYTES } from "../core/limits.js";

export function canUnpack(encoding: unknown): boolean {
  return /^((x-)?gzip|deflate|br)$/i.test(String(encoding));
}

/** A body without its `Content-Encoding`. Nothing where that is over the limit; one that does not unpack stays as it is. */
export function unpacked(body: Buffer | undefined, encoding: unknown): Buffer | undefined {
  if (!body || !encoding) return body;
  try {
    return (/^br$/i.test(String(encoding)) ? brotliDecompressSync : unzipSync)(body, {
      maxOutputLength: MAX_BODY_BYTES,
    });
  } catch (error) {
    return error instanceof RangeError ? undefined : body;
  }
}
