// JSON as `JSON.stringify` writes it, for a value whose text is too long to be made at once.

const PIECE_CHARS = 2 ** 16;
const BYTES_A_VALUE = 32;

/** About how much memory a value takes. Counting stops soon after `enough`. */
export function heapBytesOf(value: unknown, enough = Infinity): number {
  if (typeof value === "string") return BYTES_A_VALUE + value.length;
  let bytes = BYTES_A_VALUE;
  if (typeof value !== "object" || value === null) return bytes;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    bytes += heapBytesOf(inner, enough - bytes);
    if (bytes > enough) break;
  }
  return bytes;
}

/** A list whose items come as they are needed, each of them whole. */
function isFlowing(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value;
}

/** Each field of `document` may be a flowing list. `gap` is one step of indentation. */
export async function* jsonPieces(document: object, gap: string): AsyncGenerator<string> {
  let text = "";

  async function* add(outer: object, margin: string): AsyncGenerator<string> {
    const isList = Array.isArray(outer) || isFlowing(outer);
    const inner = margin + gap;
    let count = 0;
    text += isList ? "[" : "{";
    for await (const item of isList ? (outer as unknown[]) : Object.entries(outer)) {
      const [name, value] = isList ? [undefined, item ?? null] : (item as [string, unknown]);
      if (value === undefined) continue;
      text += `${count++ > 0 ? "," : ""}${inner}${isList ? "" : `${JSON.stringify(name)}:${gap && " "}`}`;
      const isLong = typeof value === "object" && !isFlowing(outer) && heapBytesOf(value, PIECE_CHARS) > PIECE_CHARS;
      if (isLong || isFlowing(value)) yield* add(value as object, inner);
      else text += gap ? JSON.stringify(value, null, gap).replaceAll("\n", inner) : JSON.stringify(value);
      if (text.length < PIECE_CHARS) continue;
      yield text;
      text = "";
    }
    text += `${count > 0 ? margin : ""}${isList ? "]" : "}"}`;
  }

  yield* add(document, gap && "\n");
  yield text;
}
