import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { jsonSource } from "../../src/config/json-source.js";
import { withWarnings } from "../../src/config/warnings.js";
import { yamlDocumentsIn } from "../../src/config/yaml-source.js";
import { anyJson, mapping, oneOrMore } from "../../src/core/fields.js";
import { folder, toolquake } from "../support/cli.js";

const row = mapping({ name: z.string().optional(), size: z.number().optional(), open: z.boolean().optional() });
const SCHEMA = mapping({ rows: oneOrMore(row).optional(), max: anyJson.optional(), data: anyJson.optional() });

const KEYS = [
  "rows",
  "Rows",
  "name",
  "size",
  "open",
  "max",
  "data",
  "\\u0064ata",
  "__proto__",
  "<<",
  'a\\"\\\\',
  "é😀",
];
const WORDS = ["1.10", "-0", "1E3", "1e999", "12345678901234567890", "null", "true", '"300"', '"yes"', '"]\\\\"', '""'];
const space = fc.constantFrom("", " ", "\n ", "\r\n\t", "\r ");
const { object } = fc.letrec((tie) => {
  const value = fc.oneof({ maxDepth: 4 }, fc.constantFrom(...WORDS), tie("object"), tie("list"));
  const field = fc.tuple(fc.constantFrom(...KEYS), space, value).map(([key, gap, text]) => `"${key}":${gap}${text}`);
  const joined = (item) => fc.tuple(fc.array(item, { maxLength: 3 }), space).map(([all, gap]) => all.join(`,${gap}`));
  return { object: joined(field).map((text) => `{${text}}`), list: joined(value).map((text) => `[${text}]`) };
});

function outcome(open) {
  try {
    const source = open();
    return [source.where(["rows", 0, "name"]), source.check(SCHEMA), source.value];
  } catch (error) {
    return error.message;
  }
}

describe("a JSON file", () => {
  it("has the values, mistakes and places that the YAML parser finds in it", async () => {
    const asRows = fc.oneof(
      object,
      object.map((text) => `{"rows": [${text}]}`),
    );
    await fc.assert(
      fc.asyncProperty(asRows, async (text) => {
        const expected = await withWarnings(
          () => {},
          () => outcome(() => yamlDocumentsIn("f", text, "user")[0]),
        );
        expect(outcome(() => jsonSource("f", text))).toEqual(expected);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("reads a scalar as the type that is wanted, from its own digits", () => {
    const source = jsonSource("f", '{"Rows": {"name": 1.10, "size": "300", "open": "yes"}}');
    expect(source.check(SCHEMA)).toEqual({ rows: [{ name: "1.10", size: 300, open: true }] });
  });

  const rows = `{"rows": [\n${'{"id": 1, "tags": ["a", "b"]},\n'.repeat(40_000)}`;
  it.each([
    ["sound", `${rows}{}]}`, ""],
    [
      "with a long integer",
      `${rows}{"id": 12345678901234567890}]}`,
      "state.json:40002:8: 12345678901234567890 has more",
    ],
    ["with a key twice", `${rows}{"id": 1, "id": 2}]}`, 'state.json:40002:11: the key "id" is repeated'],
    ["with a comma missing", `${rows}{} {}]}`, "state.json:40002:4: bad JSON: Expected ','"],
    [
      "that is YAML",
      `rows:\n${"- {id: 1, tags: [a, b]}\n".repeat(40_000)}`,
      "too long to read as YAML. Save it as JSON",
    ],
  ])("too long for the YAML parser's memory is read or refused by line: %s", async (_, text, said) => {
    const options = { cwd: folder({ "state.json": text }), env: { NODE_OPTIONS: "--max-old-space-size=96" } };
    const { code, stdout, stderr } = await toolquake(["check", "state.json"], options);
    expect([code, stdout + stderr]).toEqual([said ? 2 : 0, expect.stringContaining(said)]);
  });
});
