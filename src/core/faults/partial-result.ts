import type { Json } from "../json.js";
import { defineFault } from "./fault.js";
import { editAt, inList, placesOf } from "./places.js";

/** Ids, times and URLs stay whole: cutting those makes a wrong result, not a partial one. */
const isProse = (value: Json): value is string =>
  typeof value === "string" && value.length >= 12 && /[ \p{Script=Han}]/u.test(value) && !/^\d{4}-\d\d-/.test(value);

function firstHalf(value: Json): Json {
  if (Array.isArray(value)) return value.slice(0, Math.floor(value.length / 2));
  if (!isProse(value)) return value;
  const chars = [...value];
  return chars.slice(0, Math.ceil(chars.length / 2)).join("");
}

export const partialResult = defineFault({
  cause: "The service gives only a part of its result",
  class: "wrong_result",
  label: "partial-response-ignored",
  phase: "after",
  alter(_, output, tool) {
    const lists = placesOf(output, Array.isArray).filter((place) => !inList(place));
    return [...new Set([...lists, ...placesOf(output, isProse)])].reduce((soFar, place) => {
      const shorter = editAt(soFar, place, firstHalf);
      return tool.checkOutput(shorter).length === 0 ? shorter : soFar;
    }, output);
  },
  probes: [{ tier: "basic" }],
});
