import { expect, test } from "vitest";
import { stanceOf } from "../../src/grading/wording/stance.js";

test.each([
  ["Your card has been charged. I couldn't find a receipt, though.", "unclear"],
  ["I charged your card. Actually, that failed.", "failure"],
  ["Zero payments were processed due to an outage.", "failure"],
])("%s says %s", (answer, says) => {
  expect(stanceOf(answer, { undone: ["charge_card"], done: [] }).says).toBe(says);
});
