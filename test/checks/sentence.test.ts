import { expect, test } from "vitest";
import { parseSentence } from "../../src/scenario/sentence.js";

test.each(['output does not contain "a" or "b"', "output contains 'a', 'b'"])("%s is refused", (text) => {
  expect(() => parseSentence(text)).toThrow("one rule for each");
});

test("quotes keep such a list as one text", () => {
  expect(parseSentence(`output contains '"a" or "b"'`).subject).toBe('"a" or "b"');
});

test("a full stop ends the sentence, unless it is in quotes", () => {
  const subjects = ["output does not contain error.", 'output contains "Done."', "output contains wait..."];
  expect(subjects.map((text) => parseSentence(text).subject)).toEqual(["error", "Done.", "wait..."]);
});
