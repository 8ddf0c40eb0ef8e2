import * as z from "zod";
import { choice, instant, listOf, mapping, nonBlank } from "../core/fields.js";
import { suggestion } from "../core/nearest.js";
import type { Acceptance } from "./scenario.js";

const phrase = z.union([nonBlank, z.number()], { error: "must be text or a number" }).transform(String);
const id = phrase.refine((text) => !/[[\],;\n]/.test(text), "must be citable: no brackets, commas or semicolons");

const fact = z.preprocess(
  (value) => (typeof value === "string" ? { id: value, text: value } : value),
  mapping({ id: phrase, any_of: listOf(phrase), text: nonBlank.optional() }).refine(
    ({ any_of, text }) => any_of.length > 0 !== (text !== undefined),
    'a fact needs either "any_of", the phrases that state it, or "text", which the judge looks for',
  ),
);

/** A date alone holds to the end of that day. */
const lastMoment = z.preprocess(
  (value) =>
    typeof value === "string" && /^\d{4}([-/.]\d\d?){2}$/.test(value.trim()) ? `${value.trim()} 23:59:59` : value,
  instant,
);

const source = mapping({
  id,
  status: choice("status", ["current", "obsolete"]).default("current"),
  valid_until: lastMoment.optional(),
  supports: listOf(phrase),
});

export const acceptanceSchema: z.ZodType<Acceptance> = mapping({
  required_facts: listOf(fact),
  citation_required: z.boolean().optional(),
  sources: listOf(source),
}).transform(({ required_facts, citation_required, sources }, context) => {
  const refuse = (message: string, ...path: PropertyKey[]): void => context.addIssue({ code: "custom", message, path });
  for (const [key, items] of Object.entries({ required_facts, sources })) {
    const ids = items.map((item) => item.id.toLowerCase());
    for (const [at, item] of items.entries())
      if (ids.indexOf(item.id.toLowerCase()) < at) refuse(`"${item.id}" is listed twice. Rename one`, key, at);
  }
  const facts = required_facts.map((item) => item.id);
  for (const [at, { supports }] of sources.entries())
    for (const name of supports.filter((name) => !facts.includes(name))) {
      const remedy = facts.length > 0 ? suggestion(name, facts) : "List it under required_facts";
      refuse(`unknown fact "${name}". ${remedy}`, "sources", at, "supports");
    }
  return { required_facts, citation_required: citation_required ?? sources.length > 0, sources };
});
