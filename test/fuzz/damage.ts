import fc from "fast-check";

/** `npm run fuzz` asks for more runs and a new seed. A failure prints the seed to give back as FUZZ_SEED. */
export const budget = (runs) =>
  process.env.FUZZ_FACTOR
    ? {
        numRuns: runs * Number(process.env.FUZZ_FACTOR),
        seed: Number(process.env.FUZZ_SEED ?? Date.now()),
        interruptAfterTimeLimit: 20_000,
      }
    : { numRuns: runs, seed: 1 };

const SPLINTERS = [
  ..."\n\t\0\"'`\\{}[]:,#&*!|>-?$@%.",
  "${",
  "}}",
  "\r",
  "\ufeff",
  "\ud800",
  "---",
  "<<: ",
  "null",
  "1e999",
  "-0",
  "__proto__",
  "constructor",
  "é中😀",
  "&a ",
  "*a",
  "!!binary ",
  "$ref",
];
const odd = fc.oneof(
  fc.constantFrom(
    null,
    true,
    0,
    -1,
    1.5,
    1e21,
    "",
    "constructor",
    "__proto__",
    "${",
    "\u001b[2J",
    [],
    {},
    [null],
    [[]],
    { $ref: "#" },
    { toString: 1 },
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** The text with a few pieces cut out or put in. */
export function damagedText(samples) {
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom("", ...SPLINTERS));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 })).map(([sample, edits]) =>
    edits.reduce((text, [place, cut, splinter]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + splinter + text.slice(at + cut);
    }, sample),
  );
}

function slotsIn(value) {
  return typeof value === "object" && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...slotsIn(value[key])])
    : [];
}

/** JSON text of the value with a few of its parts dropped or replaced. It gets past the parser, to what lies behind. */
export function damagedJson(samples) {
  const edit = fc.tuple(fc.nat(), fc.option(odd, { nil: undefined }));
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 2 }))
    .map(([sample, edits]) => {
      const copy = structuredClone(sample);
      const slots = slotsIn(copy);
      for (const [place, replacement] of edits) {
        const [parent, key] = slots[place % slots.length];
        parent[key] = structuredClone(replacement);
      }
      return JSON.stringify(copy);
    });
}
