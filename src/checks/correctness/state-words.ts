import { pathOf } from "../../core/engine/state.js";
import type { Json } from "../../core/json.js";
import type { Call, Change } from "../../core/trace.js";
import { pathText } from "../../core/words.js";

const MAX_VALUE_CHARS = 80;
const MAX_DIFFERENCES = 8;

export const STATE_UNKNOWN = "the real service's state is not known, since this replay left out a recorded write";

export function valueText(value: Json | undefined): string {
  const text = JSON.stringify(value ?? null);
  return text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS).toWellFormed()}…` : text;
}

/** Each goes from what was expected to what was found. */
export function differenceList(differences: Change[], causes?: Map<Change, Call | undefined>): string {
  const told = differences.slice(0, MAX_DIFFERENCES).map((difference) => {
    const { op, before, after } = difference;
    const cause = causes?.get(difference);
    const words = {
      update: `is ${valueText(after)}, not ${valueText(before)}`,
      insert: `should not be there, and is ${valueText(after)}`,
      delete: `is missing, and should be ${valueText(before)}`,
    };
    return `${pathText(pathOf(difference))} ${words[op]}${cause ? ` (call ${cause.seq})` : ""}`;
  });
  const more = differences.length - told.length;
  return [...told, ...(more > 0 ? [`and ${more} more`] : [])].join("; ");
}
