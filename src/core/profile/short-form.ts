import * as z from "zod";
import { FAULT_NAMES } from "../faults/table.js";
import { choice, mapping, probability } from "../fields.js";
import { MAX_WAIT_MS } from "../limits.js";

const USUAL_SHARE = { html_error: 0.3, truncated_json: 0.17, text_error: 0.12 };
const share = z
  .union([z.boolean(), probability], { error: "must be true, false or a probability from 0 to 1" })
  .optional();

/** One tool's settings in the short form of a profile. */
export const shortEntrySchema = mapping({
  type: choice("fault", FAULT_NAMES).default("timeout"),
  probability: probability.default(0),
  delay_sec: z
    .number()
    .min(0)
    .max(MAX_WAIT_MS / 1000 - 1, "is over the limit of 10 minutes")
    .default(5),
  success_rate: probability.default(1),
  html_error: share,
  truncated_json: share,
  text_error: share,
});

/** The rules that the entry spells, as they would be written in the long form. */
export function spellOut(tool: string, entry: z.output<typeof shortEntrySchema>): object[] {
  const { type, delay_sec, success_rate } = entry;
  const wait = type === "timeout" ? { ms: (delay_sec + 1) * 1000 } : type === "latency" && { ms: delay_sec * 1000 };
  const dirty = Object.entries(USUAL_SHARE).map(([fault, usual]) => {
    const given = entry[fault as keyof typeof USUAL_SHARE];
    return { tool, fault, phase: "after", probability: given === true ? usual : given || 0 };
  });
  const rules = [
    { tool, fault: type, probability: entry.probability, ...wait },
    // Rounded, so that 0.98 gives the 0.02 that a person would write.
    { tool, fault: "error", status: 400, probability: Number((1 - success_rate).toFixed(12)) },
    ...dirty,
  ];
  return rules.filter((rule) => rule.probability > 0);
}
