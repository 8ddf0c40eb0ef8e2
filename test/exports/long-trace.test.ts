import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { listInFile } from "../../src/config/list-in-file.js";
import { sha256 } from "../../src/core/draws.js";
import { jsonPieces } from "../../src/core/json-pieces.js";
import { folder, start, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";

describe("JSON in pieces", () => {
  const long = fc
    .jsonValue()
    .map((value) => ({ list: [value, "x".repeat(70_000), undefined], none: undefined, empty: [] }));
  const document = fc.tuple(fc.oneof(fc.jsonValue(), long), fc.array(fc.jsonValue()), fc.constantFrom("", "  "));

  it("is written as JSON.stringify writes it", () =>
    fc.assert(
      fc.asyncProperty(document, async ([state, calls, gap]) => {
        async function* flowing() {
          yield* calls;
        }
        let text = "";
        for await (const piece of jsonPieces({ state, calls: flowing(), last: {} }, gap)) text += piece;
        expect(text === JSON.stringify({ state, calls, last: {} }, null, gap)).toBe(true);
      }),
      { seed: 1 },
    ));

  it("is split wherever an escape meets the end of what was read", () => {
    const file = join(folder(), "a.json");
    for (let shift = 0; shift < 4; shift++) {
      const text = JSON.stringify({ calls: [`${"x".repeat(2 ** 20 - 15 + shift)}",\\`, 1] });
      writeFileSync(file, text);
      expect(listInFile(file, "calls")).toEqual({
        marks: [9, text.length - 4, text.length - 2],
        depth: 2,
        breaksOff: false,
      });
    }
  });

  it("is split where JSON.parse splits it", () => {
    const file = join(folder(), "a.json");
    fc.assert(
      fc.property(document, ([state, some, gap]) => {
        const calls = [...some, '\\"],é'];
        const bytes = Buffer.from(JSON.stringify({ a: { calls: [1] }, state, calls, b: "calls", c: [2] }, null, gap));
        writeFileSync(file, bytes);
        const { marks } = listInFile(file, "calls");
        const items = marks.slice(1).map((end, index) => JSON.parse(bytes.toString("utf8", marks[index] + 1, end)));
        expect(JSON.stringify(items)).toBe(JSON.stringify(calls));
      }),
      { seed: 1 },
    );
  });
});

describe("a trace that is too large for the heap, and over the limit for a file", () => {
  const CALLS = 50;
  const env = { NODE_OPTIONS: "--max-old-space-size=48" };
  const output = { id: "${id}", text: 'A "word", [and] \\ more. '.repeat(15_000) };
  const page = {
    tool_name: "page",
    input_schema: {},
    responses: [{ effects: [{ insert: "seen", value: "${input}" }], output }],
  };
  let [box, exported] = [];
  const run = (...args) => toolquake(args, { cwd: box.cwd, env });

  beforeAll(async () => {
    box = await serve({ files: { "contracts/page.json": JSON.stringify(page) }, env });
    for (let n = 0; n < CALLS; n++) await box.call("long", "page", { n });
    await run("export", "long", "--out", "long.json");
    exported = readFileSync(join(box.cwd, "long.json"), "utf8");
  });

  it("is exported, and served by both routes, as the same whole document", async () => {
    const trace = JSON.parse(exported);
    expect([trace.calls.length, trace.state.seen.length, exported.length > 32 * 2 ** 20]).toEqual([CALLS, CALLS, true]);
    const [got, download] = [await box.control("/api/traces/long"), await box.control("/api/export?id=long")];
    expect([`${got.text}\n`, download.text, `${JSON.stringify(trace)}\n`].map(sha256)).toEqual(
      Array(3).fill(sha256(exported)),
    );
  });

  it("is shown, and replayed from the store and from its file", async () => {
    expect((await run("show", "long")).stdout).toContain(`${CALLS} calls, 0 with faults`);
    for (const trace of ["long", "long.json"])
      expect((await run("replay", trace, "--json")).json()).toMatchObject({ calls: CALLS, identical: true });
  });

  it.each(["long", "long.json"])("is served again from %s", async (trace) => {
    const again = await serve({ command: ["replay", trace, "--serve"], cwd: box.cwd, env });
    const { text } = await again.call("long", "page", { n: 0 });
    expect(sha256(text)).toBe(sha256(JSON.parse(exported).calls[0].delivery.body));
    await again.stop();
  });

  it("is refused, with the remedy, by what needs all of it", async () => {
    const { code, stderr } = await run("export", "long", "--format", "scenario", "--input", "Hi");
    expect([code, stderr]).toEqual([2, expect.stringContaining("--max-old-space-size=256")]);
    expect((await box.control("/api/export?id=long&format=scenario&input=Hi")).status).toBe(422);
  });

  it("has its mistakes placed", async () => {
    const { calls, ...rest } = JSON.parse(exported);
    const whole = JSON.stringify({ ...rest, calls: calls.slice(0, 7) });
    for (const [text, said] of [
      [whole, "1 trace"],
      [whole.replace('"n":3', `"n":${"[".repeat(300)}${"]".repeat(300)}`), "nested over the limit of 100 deep"],
      [whole.slice(0, -100), "this is not a whole JSON document (it breaks off)"],
      [whole.replace('"seq":6,', '"seq":6,,'), "at /calls/5: this is not a whole JSON document"],
      [whole.replace('"seq":7,', '"seq":"7",'), 'at /calls/6/seq: "seq" must be a number'],
    ]) {
      const { stdout, stderr } = await toolquake(["check", "a.json"], { cwd: folder({ "a.json": text }) });
      expect(stdout + stderr).toContain(said);
    }
  });

  it("leaves no file where its export is stopped", async () => {
    const out = folder();
    const { child, done } = start(["export", "long", "--out", join(out, "a.json")], { cwd: box.cwd });
    await expect.poll(() => readdirSync(out), { interval: 2, timeout: 60_000 }).not.toEqual([]);
    child.kill("SIGINT");
    expect([(await done).code, readdirSync(out)]).toEqual([130, []]);
  });
});
