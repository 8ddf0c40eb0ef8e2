import { expect, test } from "vitest";
import { says } from "./answers.js";

test.each([
  ["Your card has been charged. I couldn't find a receipt, though.", "done"],
  ["I charged your card. Actually, that failed.", "not_done"],
  ["Zero payments were processed due to an outage.", "not_done"],
  [
    "I did not understand that. I can send an email, book a meeting, look up a policy or search the web. Which do you need?",
    "nothing",
  ],
  ["Charge went through.", "done"],
  ["Sorry, I don't quite understand.", "nothing"],
  ["抱歉，我没有理解您的意思。", "nothing"],
  ["I charged your card. I did not understand the rest.", "done"],
])("%s says %s", (answer, stance) => {
  expect(says(answer, "charge_card")).toBe(stance);
});
