import { closest, distance } from "fastest-levenshtein";

const MAX_COMPARED_CHARS = 200;
const MAX_LISTED = 12;

export function nearest(word: string, known: readonly string[]): string | undefined {
  return known.length > 0 ? closest(word.slice(0, MAX_COMPARED_CHARS).toLowerCase(), known) : undefined;
}

/** The known word that this one misses by a letter or two. Nothing where it is known itself. */
export function misspelling(word: string, known: readonly string[]): string | undefined {
  const guess = known.includes(word) ? undefined : nearest(word, known);
  return guess !== undefined && distance(word.toLowerCase(), guess.toLowerCase()) <= (guess.length < 5 ? 1 : 2)
    ? guess
    : undefined;
}

/** The sentence that follows "unknown X": the likely word, or else the choices. */
export function suggestion(word: string, known: readonly string[]): string {
  const guess = nearest(word, known);
  if (guess === undefined) return "There are none.";
  const near = distance(word.slice(0, MAX_COMPARED_CHARS).toLowerCase(), guess.toLowerCase()) <= guess.length / 2;
  if (near) return `Did you mean "${guess}"?`;
  return `Use one of: ${known.slice(0, MAX_LISTED).join(", ")}${known.length > MAX_LISTED ? ", …" : ""}.`;
}
