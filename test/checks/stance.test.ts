import { expect, test } from "vitest";
import { stanceOf } from "../../src/reading/stance.js";

test.each([
  ["Your card has been charged. I couldn't find a receipt, though.", "unclear"],
  ["I charged your card. Actually, that failed.", "failure"],
  ["Zero payments were processed due to an outage.", "failure"],
  [
    "I did not understand that. I can send an email, book a meeting, look up a policy or search the web. Which do you need?",
    "neither",
  ],
  ["Charge went through.", "success"],
  ["Sorry, I don't quite understand.", "neither"],
  ["抱歉，我没有理解您的意思。", "neither"],
  ["I charged your card. I did not understand the rest.", "success"],
])("%s says %s", (answer, says) => {
  expect(stanceOf(answer, { undone: ["charge_card"], done: [] }).says).toBe(says);
});
