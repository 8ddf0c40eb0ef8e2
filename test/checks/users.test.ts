import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { attemptSeed, interrupts } from "../../src/runner/seeds.js";
import { rewordings } from "../../src/users/rewordings.js";

const BOTH = ["colloquial", "mixed_format"];
const byVariant = (text, kinds = ["colloquial"]) =>
  Object.fromEntries(rewordings(text, kinds, "s").map(({ variant, input }) => [variant, input]));

describe("seeds", () => {
  it("differ by run, scenario and repeat", () => {
    const seeds = [
      ["1", "a", 1],
      ["2", "a", 1],
      ["1", "b", 1],
      ["1", "a", 2],
      ["1", "a1", 1],
      ["1", "a", 11],
    ].map((key) => attemptSeed(...key));
    expect(new Set(seeds).size).toBe(6);
  });

  it("stay as they were released", () => {
    expect([attemptSeed("1", "a", 1), rewordings("Please send the report.", BOTH, "s")]).toMatchInlineSnapshot(`
      [
        "0b3b4a8aacaee7cf50a057a7a707be87",
        [
          {
            "input": "Pasting this from our ticket: {"request": "Please send the report."}",
            "variant": "mixed_format",
          },
          {
            "input": "Please send teh report.",
            "variant": "typos",
          },
          {
            "input": "send the report.",
            "variant": "no_courtesy",
          },
        ],
      ]
    `);
  });

  it("interrupt as often as asked, and a higher probability only adds interruptions", () => {
    const seeds = Array.from({ length: 5000 }, (_, index) => attemptSeed("1", "a", index));
    const hit = (probability) => seeds.filter((seed) => interrupts({ at_call: 1, input: "Stop", probability }, seed));
    expect(hit(0.2).length / 5000).toBeCloseTo(0.2, 1);
    expect(new Set([...hit(0.2), ...hit(0.5)]).size).toBe(hit(0.5).length);
    expect([hit(0).length, hit(undefined).length]).toEqual([0, 5000]);
  });
});

describe("rewordings", () => {
  it.each([
    ["Hi, could you please send the report to Dana? Thanks!", "no_courtesy", "send the report to Dana?"],
    ["Charge order A-17, please.", "no_courtesy", "Charge order A-17."],
    ["I need to book a room. Please hurry.", "no_subject", "need to book a room. hurry."],
    ["你好，请帮我查一下订单 A-17，谢谢！", "no_courtesy", "帮我查一下订单 A-17"],
    ["帮我订青松厅，标题写季度复盘", "no_subject", "订青松厅，标题写季度复盘"],
    ["请假三天", "no_courtesy", undefined],
    ["请王总吃饭", "no_courtesy", undefined],
    ["帮我妈妈订票", "no_subject", undefined],
  ])("turn %j into its %s", (text, variant, expected) => {
    expect(byVariant(text)[variant]).toBe(expected);
  });

  it("mix real JSON with prose", () => {
    const { mixed_format } = byVariant("订青松厅", ["mixed_format"]);
    expect(JSON.parse(mixed_format.slice(mixed_format.indexOf("{")))).toEqual({ 需求: "订青松厅" });
    expect(mixed_format).not.toMatch(/^\{/);
  });

  const literal = fc.oneof(
    fc.constantFrom(
      "Dana",
      "Bill Order",
      "Johnson and Johnson",
      "张伟",
      "青松厅",
      "第三会议室",
      "three",
      "not",
      "不要",
    ),
    fc.constantFrom(
      "order-17",
      "the.report@email.com",
      "/home/the/file",
      "report.pdf",
      "send_email",
      "https://example.com/the/order?please=1",
    ),
    fc.constantFrom(
      '"Please send the report, thanks"',
      "“请帮我查一下邮件”",
      "'the book that I can't find'",
      "`delete the file`",
      "《会议安排》",
    ),
    fc.nat().map((cents) => `$${cents / 100}`),
  );
  const everyday = fc.constantFrom(
    "Please send the report to",
    ". I need to book the meeting with",
    "and check",
    "，请帮我查一下",
    "然后发送邮件给",
    ", thanks.",
  );
  const pieces = fc.array(fc.tuple(everyday, literal), { minLength: 1, maxLength: 5 });

  it("never alter a name, number, id, address or quotation", () => {
    fc.assert(
      fc.property(pieces, fc.string(), fc.subarray(BOTH, { minLength: 1 }), (parts, seed, kinds) => {
        for (const { input } of rewordings(parts.flat().join(" "), kinds, seed)) {
          let from = 0;
          for (const [, kept] of parts) {
            expect(input.slice(from)).toContain(kept);
            from = input.indexOf(kept, from) + kept.length;
          }
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("are at most three, all different, and of the same kinds for every seed", () => {
    const text = fc.oneof(
      fc.string({ unit: "binary", minLength: 1 }),
      pieces.map((parts) => parts.flat().join(" ")),
    );
    fc.assert(
      fc.property(text, fc.string(), (input, seed) => {
        const made = rewordings(input, BOTH, seed);
        expect(made.length).toBeLessThanOrEqual(3);
        expect(new Set([input, ...made.map((each) => each.input)]).size).toBe(made.length + 1);
        expect(rewordings(input, BOTH, seed)).toEqual(made);
        expect(rewordings(input, BOTH, "other").map(({ variant }) => variant)).toEqual(
          made.map(({ variant }) => variant),
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
