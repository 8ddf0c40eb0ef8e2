import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { draftOf } from "../../app/write-file.js";
import { type Io, type Printing, print } from "./print.js";

type Pieces = AsyncIterable<string> | string[];

const SIGNALS = { SIGINT: 130, SIGTERM: 143 };

/** Text too long to hold goes to stdout no faster than it is read. */
export async function printPieces(io: Io, pieces: Pieces): Promise<void> {
  for await (const piece of pieces) if (!io.stdout.write(piece)) await once(io.stdout, "drain");
}

/** The same to a file, of which nothing is left where the command fails or is stopped. */
async function writePieces(io: Io, path: string, pieces: Pieces): Promise<void> {
  let draft: ReturnType<typeof draftOf> | undefined;
  const listeners = Object.entries(SIGNALS).map(([signal, code]) => ({
    signal,
    stop(): void {
      draft?.discard();
      io.exit(code);
    },
  }));
  for (const { signal, stop } of listeners) io.on(signal, stop);
  try {
    draft = draftOf(path);
    for await (const piece of pieces) {
      draft.write(piece);
      // Signals come only between turns.
      await nextTurn();
    }
    draft.finish();
  } finally {
    draft?.discard();
    for (const { signal, stop } of listeners) io.off(signal, stop);
  }
}

/** To the file of `--out`, or else to stdout. */
export async function sendPieces(io: Io, options: Printing & { out?: string }, text: string | Pieces): Promise<void> {
  const [{ out }, pieces] = [options, typeof text === "string" ? [text] : text];
  if (out === undefined) return printPieces(io, pieces);
  await writePieces(io, out, pieces);
  print(io, options, { out }, () => [`Wrote ${out}`]);
}
