const MAX_SPLITS = 8;
const SHARED_SEGMENT = /\}[^/]*\{/;

type Values = Record<string, string>;

/** The ways to share a text out among arguments. The list holds their names, with the fixed text between them. */
function* sharings(text: string, [name = "", fixed, ...rest]: string[]): Generator<Values> {
  if (fixed === undefined) {
    if (text !== "") yield { [name]: text };
    return;
  }
  let tries = 0;
  for (
    let at = text.indexOf(fixed, 1);
    at > 0 && at < text.length && tries++ < MAX_SPLITS;
    at = text.indexOf(fixed, at + 1)
  )
    for (const others of sharings(text.slice(at + fixed.length), rest)) yield { [name]: text.slice(0, at), ...others };
}

/** The matched values, and then the other ways to split a segment with several arguments: `{name}.{format}` and `a.b.json`. */
export function pathSplits(template: string, matched: Values): Values[] {
  if (!SHARED_SEGMENT.test(template)) return [matched];
  const others = template.split("/").flatMap((segment) => {
    if (!SHARED_SEGMENT.test(segment)) return [];
    const pieces = segment.split(/[{}]/).slice(1, -1);
    const text = pieces.map((piece, at) => (at % 2 === 0 ? matched[piece] : piece)).join("");
    return [...sharings(text, pieces)].slice(1, MAX_SPLITS);
  });
  return [matched, ...others.map((values) => ({ ...matched, ...values }))];
}
