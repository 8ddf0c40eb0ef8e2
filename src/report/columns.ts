// Apart from terminal.ts, since string-width is slow to load and `serve` has no use for it.
import stringWidth from "string-width";

/** Lines up cells, whatever their colours or script. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [at, cell] of row.slice(0, -1).entries()) widths[at] = Math.max(widths[at] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, at: number): string =>
    cell + " ".repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
