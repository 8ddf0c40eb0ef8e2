import { expect, test } from "vitest";
import { parseSentence } from "../../src/grading/scenario/sentence.js";

test.each(['output does not contain "a" or "b"', "output contains 'a', 'b'"])("%s is refused", (text) => {
  expect(() => parseSentence(text)).toThrow("one rule for each");
});

test("quotes keep such a list as one text", () => {
  expect(parseSentence(`output contains '"a" or "b"'`).subject).toBe('"a" or "b"');
});
