import { once } from "node:events";
import { draftOf } from "../../app/write-file.js";
import type { Io } from "./print.js";

type Pieces = AsyncIterable<string> | Iterable<string>;

const SIGNALS = { SIGINT: 130, SIGTERM: 143 };

/** Text too long to hold goes to stdout no faster than it is read. */
export async function printPieces(io: Io, pieces: Pieces): Promise<void> {
  for await (const piece of pieces) if (!io.stdout.write(piece)) await once(io.stdout, "drain");
}

/** The same to a file, of which nothing is left where the command fails or is stopped. */
export async function writePieces(io: Io, path: string, pieces: Pieces): Promise<void> {
  const draft = draftOf(path);
  const listeners = Object.entries(SIGNALS).map(([signal, code]) => ({
    signal,
    stop(): void {
      draft.discard();
      io.exit(code);
    },
  }));
  for (const { signal, stop } of listeners) io.on(signal, stop);
  try {
    for await (const piece of pieces) draft.write(piece);
    draft.finish();
  } finally {
    draft.discard();
    for (const { signal, stop } of listeners) io.off(signal, stop);
  }
}
