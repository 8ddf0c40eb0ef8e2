import { RegExpParser } from "@eslint-community/regexpp";
import { fullFormats } from "ajv-formats/dist/formats.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ifAffordable, withinBudget } from "../../src/core/contract/budget.js";
import { Backtracker } from "../../src/core/contract/pattern/backtracker.js";
import { Matcher, matchesPattern } from "../../src/core/contract/pattern/matcher.js";
import { orUndefined } from "../../src/core/errors.js";

const RUNS = 800 * Number(process.env.FUZZ_FACTOR ?? 1);
const CHECK = { subject: "The pattern", remedy: "", passes: 1 };
const ATOMS = String.raw`a a b b A - . \d \w \W \s \S \n [ab] [^a] [a-c\d] [^] [] é 😀 [😀a] \p{L} \u{61} \ud83d \ude00 \x61 \_ \c \0 { ] /`;
const EDGES = ["^", "$", "\\b", "\\B", "\\1", "\\2", "\\k<n>"];
const REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}", "{0}"];
const OPENINGS = ["(", "(", "(?:", "(?:", "(?<n>", "(?=", "(?!", "(?<=", "(?<!"];

const { source } = fc.letrec((tie) => ({
  source: fc.array(tie("row"), { minLength: 1, maxLength: 2 }).map((rows) => rows.join("|")),
  row: fc.array(tie("term"), { maxLength: 4 }).map((terms) => terms.join("")),
  term: fc.oneof(
    { maxDepth: 3 },
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom(...ATOMS.split(" ")), fc.constantFrom(...REPEATS))
        .map((parts) => parts.join("")),
    },
    { weight: 1, arbitrary: fc.constantFrom(...EDGES) },
    {
      weight: 2,
      arbitrary: fc
        .tuple(fc.constantFrom(...OPENINGS), tie("source"), fc.constantFrom(...REPEATS))
        .map(([opening, inner, repeat]) => `${opening}${inner})${/[=!]/.test(opening) ? "" : repeat}`),
    },
  ),
}));
const text = fc.string({ unit: fc.constantFrom(..."aaabbAc1 -_\né😀", "\ud83d", "\ude00"), maxLength: 7 });

/** V8 also tries between the halves of a pair, where the standard does not. */
function matchesNatively(native, value) {
  const sticky = new RegExp(native, `${native.flags}y`);
  const pieces = native.unicode ? [...value] : value.split("");
  return [...pieces, ""].some((_, count) => {
    sticky.lastIndex = pieces.slice(0, count).join("").length;
    return sticky.test(value);
  });
}

describe("a pattern", () => {
  it("means what it means to JavaScript, to either matcher", () => {
    const outcomes = { true: 0, false: 0 };
    const flags = fc.constantFrom("u", "u", "", "", "iu", "ms");
    const agrees = (body, whole, flag, values) => {
      const native = orUndefined(() => new RegExp(whole ? `^(?:${body})$` : body, flag));
      if (!native) return;
      const matcher = new Matcher(native);
      const backtracker = new Backtracker(new RegExpParser().parseLiteral(String(native)).pattern, native.unicode);
      for (const value of values) {
        const expected = matchesNatively(native, value);
        outcomes[expected]++;
        // Only backtracking may run out of steps.
        const found = [
          (/\\[12k]/.test(body) ? ifAffordable : withinBudget)(CHECK, value, () => matcher.test(value)),
          ifAffordable(CHECK, value, () => backtracker.scan(value)),
        ];
        if (found.includes(!expected)) throw new Error(`${native} on ${JSON.stringify(value)} gave ${found}`);
      }
    };
    fc.assert(fc.property(source, fc.boolean(), flags, fc.array(text, { minLength: 12 }), agrees), {
      seed: 21,
      numRuns: RUNS,
    });
    expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(RUNS);
  });

  it("agrees with JavaScript on the long patterns of the formats", () => {
    const samples = [
      "https://ann:pw@shop.example.com:8080/a/b?c=%20#d",
      "http://10.1.2.3/",
      "ftp://8.8.8.8",
      "ann.lee@example.com",
      "P1Y2M3DT4H",
      "::ffff:1.2.3.4",
      "192.168.0.1",
      "/a/~0b",
      "0#",
      "a-b.example",
      "{+path}/x",
      "123e4567-e89b-12d3-a456-426614174000",
    ];
    const values = samples.flatMap((one) => [
      one,
      ...[...one].flatMap((_, at) => ["", "é", "."].map((put) => one.slice(0, at) + put + one.slice(at + 1))),
    ]);
    for (const native of Object.values(fullFormats).filter((format) => format instanceof RegExp)) {
      const matcher = new Matcher(native);
      expect(values.filter((value) => withinBudget(CHECK, value, () => matcher.test(value)))).toEqual(
        values.filter((value) => native.test(value)),
      );
    }
  });

  it.each([
    ["^.*,.*,.*,.*,.*,.*;$", ",".repeat(120), false],
    ["^.*,.*,.*,.*,.*,.*;$", `${",".repeat(120)};`, true],
    ["^(\\w+\\s?)+$", `${"a".repeat(60)}!`, false],
    ["^(?=(a+)+b)", "a".repeat(5000), false],
    ["\\s+$", `${" ".repeat(200_000)}.`, false],
    ["^((?!secret).)*$", "secre ".repeat(100_000), true],
    ["^(\\S+\\s*){1,500}$", "word ".repeat(480), true],
    ["^(.|\\n)*$", "行\n".repeat(300_000), true],
    ["^[\\s\\S]{1,262144}$", "a".repeat(262_144), true],
    ["^[\\s\\S]{1,262144}$", "a".repeat(262_145), false],
    ["^(['\"])(\\\\.|[^\\\\])*\\1$", `'${"it\\'s ".repeat(2000)}'`, true],
  ])("%s is answered where backtracking is slow or the text is long (%#)", (pattern, value, expected) => {
    expect(matchesPattern(pattern, value)).toBe(expected);
  });

  it("takes the same steps whatever it has matched before", () => {
    const bits = Array.from({ length: 6000 }, (_, at) => ((at * at) % 4099).toString(2)).join("");
    const reach = (matcher) => {
      let count = 0;
      const matchAll = () => {
        for (; count < 100_000; count++) matcher.test(bits.substr((count * 50) % 60_000, 50));
      };
      expect(() => withinBudget(CHECK, null, matchAll)).toThrow("over the limit");
      return count;
    };
    const [fresh, used] = [0, 1].map(() => new Matcher(/1[01]{20}$/u));
    withinBudget(CHECK, null, () => used.test(bits.slice(0, 3000)));
    expect([reach(used), reach(used)]).toEqual(Array(2).fill(reach(fresh)));
  });
});
