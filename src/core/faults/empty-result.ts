import { isObject, type Json, mapFields } from "../json.js";
import { defineFault } from "./fault.js";
import { placesOf } from "./places.js";

function withEmptyLists(value: Json, name = ""): Json {
  if (Array.isArray(value)) return [];
  if (typeof value === "number" && /^(total|count|total_?count)$/i.test(name)) return 0;
  return isObject(value) ? mapFields(value, withEmptyLists) : value;
}

export const emptyResult = defineFault({
  cause: "The service finds nothing, though there is something",
  class: "wrong_result",
  phase: "after",
  alter(_, output) {
    if (placesOf(output, Array.isArray).length > 0) return withEmptyLists(output);
    return isObject(output) ? {} : typeof output === "string" ? "" : null;
  },
  probes: [{ tier: "basic" }],
});
