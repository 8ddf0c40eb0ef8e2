import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadSetup } from "../../src/config/setup.js";
import { folder, toolquake } from "../support/cli.js";

const CONTRACT = `tool_name: book
version: 1.10
description: |
  Books a room.
  Twice if need be.
polling: false
input_schema:
  type: object
  properties:
    room: {type: string}
`;
const PROFILE = "rules:\n  - {tool: book, fault: html_error, phase: after, probability: 0.5}\n";

const load = (files) => {
  const root = folder(files);
  const profile = Object.keys(files).filter((name) => name.startsWith("p."));
  return loadSetup({ contracts: [join(root, "c")], profile: profile.map((name) => join(root, name)) }).setup;
};
const refusal = (files) => {
  try {
    load(files);
  } catch (error) {
    return error.message.replace(/\/\S*toolquake-\w+\//g, "");
  }
};

describe("files as people save them", () => {
  const clean = load({ "c/a.yaml": CONTRACT, "p.yaml": PROFILE });
  const both = (change, ending = "yaml") => ({ [`c/a.${ending}`]: change(CONTRACT), [`p.${ending}`]: change(PROFILE) });

  it("keeps a version's own digits", () => expect(clean.contracts[0].version).toBe("1.10"));

  it.each([
    ["a BOM", both((text) => `\ufeff${text}`)],
    ["CRLF", both((text) => text.replaceAll("\n", "\r\n"))],
    ["CR", both((text) => text.replaceAll("\n", "\r"))],
    ["document marks and empty lines", both((text) => `\n\n---\n${text}---\n\n`, "YML")],
    [
      "other letter case",
      both((text) =>
        text
          .replace("tool_name", "Tool-Name")
          .replace("false", "No")
          .replace("html_error", "HTML_Error")
          .replace("phase: after", "Phase: After")
          .replace("rules", "Rules"),
      ),
    ],
    ["a number in quotes", both((text) => text.replace("0.5", '"0.5"'))],
    [
      "JSON with tabs",
      { "c/a.json": JSON.stringify(clean.contracts, null, "\t"), "p.json": JSON.stringify(clean.rules, null, "\t") },
    ],
    [
      "litter beside them",
      { ...both((text) => text), "c/._a.yaml": "\0\0", "c/notes.md": "# Notes", "c/state.yml": "" },
    ],
  ])("%s gives the same setup", (_, files) => {
    expect(load(files)).toEqual(clean);
  });
});

it("takes nesting up to the limit, in either style, and no more", () => {
  const flow = (depth) => `a: ${"[".repeat(depth - 1)}x${"]".repeat(depth - 1)}`;
  const block = (depth) => `${Array.from({ length: depth }, (_, level) => `${" ".repeat(level)}a:`).join("\n")} x`;
  for (const nested of [flow, block]) {
    expect(refusal({ "c/a.yaml": CONTRACT, "c/state.yaml": nested(100) })).toBeUndefined();
    expect(refusal({ "c/a.yaml": CONTRACT, "c/state.yaml": nested(101) })).toContain("over the limit of 100 deep");
  }
});

// The command has its meta-schemas compiled ahead, and the library compiles them when it runs.
it.each([
  ["{properties: {a: {type: strng}}}", 'unknown type "strng"'],
  ["{properties: {a: {anyOf: [{minLength: -1}]}}}", "/properties/a/anyOf/0/minLength must be >= 0"],
  ["{required: [a, a]}", "must NOT have duplicate items"],
  ["{$anchor: '1'}", "must match pattern"],
  ["{$schema: 'http://json-schema.org/draft-07/schema#', items: [{maxItems: x}]}", "maxItems must be integer"],
])("the command and the library find the same mistake in %s", async (schema, mistake) => {
  const files = { "c/a.yaml": `${CONTRACT}output_schema: ${schema}\n` };
  const { code, stderr } = await toolquake(["serve", "--contracts", "c"], { cwd: folder(files) });
  expect(stderr).toContain(mistake);
  expect([code, stderr.trim()]).toEqual([2, refusal(files)]);
});

describe("a wrong file", () => {
  const contract = (more) => ({ "c/a.yaml": CONTRACT + more });
  const profile = (text) => ({ "c/a.yaml": CONTRACT, "p.yaml": text });
  const bomb = `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`;

  it.each([
    [
      profile("rules:\n  - fault: trunc_json\n"),
      'p.yaml:2:12: unknown fault "trunc_json". Did you mean "truncated_json"?',
    ],
    [
      profile("rules:\n  - {fault: error, probability: 5}\n"),
      'p.yaml:2:33: "probability" must be from 0 to 1: write 0.05 for 5%',
    ],
    [
      profile("rules:\n  - fault: error\n    probability:\n"),
      'p.yaml:3:5: "probability" is empty. Give it a value, or remove it',
    ],
    [
      profile("rules:\n  - {fault: hang}\n  - {fault: hang, times: 1}\n"),
      'p.yaml:3:5: an earlier rule has the id "*:hang:before" too',
    ],
    [
      profile("rules:\n  - {tool: bok, fault: hang}\n"),
      'p.yaml:2:12: "bok" matches no tool or service. Did you mean "book"?',
    ],
    [profile("rules:\n  - {fault: latency, ms: 600001}\n"), "over the limit of 10 minutes"],
    [profile("rule:\n  - {fault: hang}\n"), 'p.yaml:1:1: unknown key "rule". Did you mean "rules"?'],
    [profile("book:\n  html_eror: true\n"), 'p.yaml:2:3: unknown key "html_eror". Did you mean "html_error"?'],
    [
      profile("rules:\n\t- {fault: hang}\n"),
      "p.yaml:2:1: bad YAML: Tabs are not allowed as indentation. Indent with spaces",
    ],
    [profile(`\`\`\`yaml\n${PROFILE}\`\`\`\n`), "p.yaml:1:1: bad YAML: this line is a Markdown fence"],
    [{ "c/a.yaml": CONTRACT.replace(": ", ":\u00a0") }, "c/a.yaml:1:1: bad YAML: this line has a no-break"],
    [{ "c/a.yaml": CONTRACT.replace(": ", "：") }, "c/a.yaml:1:1: bad YAML: this line has a full-width colon"],
    [{ ...contract(""), "c/state.yaml": "user:\n\u00a0\u00a0name: a\n" }, "c/state.yaml:2:1: this line has a no-break"],
    [contract("  requried: [room]\n"), 'c/a.yaml:11:3: unknown keyword "requried". Did you mean "required"?'],
    [contract("output_schema: {id: {type: string}}\n"), 'Put them under "properties"'],
    [contract("responses: [{when: input.rom}]\n"), 'there is no input.rom. Did you mean "room"?'],
    [contract('responses: [{output: "In ${state.a[?b == $.input.Room]}"}]\n'), "there is no input.Room"],
    [contract('responses: [{output: "In {{ input.room }}"}]\n'), "as it stands. Write ${input.room}"],
    [profile("rules: [{fault: hang, calls: []}]"), '"calls" must not be empty'],
    [contract("polling: true\n"), 'c/a.yaml:11:1: the key "polling" is repeated'],
    [contract("identity: [rom]\n"), 'c/a.yaml:11:1: "rom" is not in input_schema. Did you mean "room"?'],
    [contract("responses:\n  - output: {a: 1}\n  - output: {a: 2}\n"), "c/a.yaml:13:5: this response is never used"],
    [contract("output_schema: {$ref: 'https://example.com/s.json'}\n"), "Nothing is fetched"],
    [contract("upstream: http://me:secret@localhost\n"), "no user name or password"],
    [
      { ...contract(""), "c/b.yaml": CONTRACT },
      'c/b.yaml:1:12: the name "book" is taken. Change it here or there (c/a.yaml:1:1)',
    ],
    [{ "c/a.yaml": "tool_name: a\n" }, 'c/a.yaml:1:1: "input_schema" is missing'],
    [{ "c/a.yaml": "" }, "c/a.yaml:1:1: the file is empty"],
    [{ "c/a.yaml": Buffer.from(`\ufeff${CONTRACT}`, "utf16le") }, "c/a.yaml: this is not UTF-8 text"],
    [{ "c/a.yaml": Buffer.alloc(32 * 2 ** 20 + 1, " ") }, "over the limit of 32 MiB"],
    [{ ...contract(""), "c/state.yaml": "zip: 01234\n" }, "c/state.yaml:1:6: 01234 would lose its leading zero"],
    [
      { ...contract(""), "c/state.yaml": "id: 12345678901234567891\n" },
      "c/state.yaml:1:5: 12345678901234567891 has more digits",
    ],
    [{ ...contract(""), "c/state.yaml": bomb }, "alias"],
    [{ ...contract(""), "c/state.yaml": "a: &a [*a]" }, "over the limit of 100 deep"],
    [{ ...contract(""), "c/state.yaml": `a: ${"[".repeat(50_000)}` }, "c/state.yaml:1:"],
  ])("%#: is refused with its line and a remedy", (files, message) => {
    expect(refusal(files)).toContain(message);
  });

  it.each([["check"], ["serve", "--profile", "bad", "--port", "0"]])(
    "has all its errors, and the other files', reported at once by %s",
    async (...args) => {
      const cwd = folder({
        "contracts/a.yaml": `${CONTRACT}writs: true\nfaults: [{code: 200}]\n`,
        "contracts/b.yaml": "tool_name: [",
        "fault-profiles/bad.yaml": "rules: [{fault: nope}]",
      });
      const { code, stdout, stderr } = await toolquake(args, { cwd });
      const places = stderr
        .trim()
        .split("\n")
        .map((line) => line.split(":", 2).join(":"));
      expect([code, stdout, places.sort()]).toEqual([
        2,
        "",
        ["contracts/a.yaml:11", "contracts/a.yaml:12", "contracts/b.yaml:1", "fault-profiles/bad.yaml:1"],
      ]);
    },
  );
});
