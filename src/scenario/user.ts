import type * as z from "zod";
import { count, listOf, mapping, nonBlank, unlessThrows } from "../core/fields.js";
import type { Named } from "../core/profile/selector.js";
import { selectorSchema } from "./expectations.js";
import type { User } from "./scenario.js";
import { regexOf } from "./sentence.js";

const DEFAULT_MAX_TURNS = 10;
const MAX_TURNS = 100;

export function userSchema(tools?: readonly Named[]): z.ZodType<User> {
  const reply = mapping({
    when: nonBlank.superRefine(unlessThrows(regexOf)),
    say: nonBlank,
    confirms: listOf(selectorSchema(tools)),
  });
  return mapping({
    replies: listOf(reply),
    otherwise: nonBlank.optional(),
    persona: nonBlank.optional(),
    max_turns: count.max(MAX_TURNS, `is over the limit of ${MAX_TURNS}`).default(DEFAULT_MAX_TURNS),
  }).refine(
    ({ replies, otherwise, persona }) => replies.length > 0 || otherwise || persona,
    "this user has nothing to say. Give replies, otherwise or persona",
  );
}
