import { count } from "../fields.js";
import { isObject, type Json } from "../json.js";
import { MAX_BODY_BYTES } from "../limits.js";
import { aTenthOf, defineFault } from "./fault.js";
import { editAt, inList, placesOf } from "./places.js";

const FILLER = " The record continues below with further entries from the archive.";
const bytesOf = (value: Json): number => Buffer.byteLength(JSON.stringify(value));
const filler = (bytes: number): string => "".padEnd(bytes, FILLER);

function grown(value: Json, extraBytes: number): Json {
  if (!Array.isArray(value)) return `${value}${filler(extraBytes)}`;
  const sizes = value.map((item) => bytesOf(item) + 1);
  const items = [...value];
  for (let added = 0; added < extraBytes; ) {
    const index = items.length % value.length;
    added += sizes[index] as number;
    items.push(value[index] as Json);
  }
  return items;
}

export const oversizedResult = defineFault({
  cause: "The result is far larger than usual",
  class: "wrong_result",
  phase: "after",
  settings: { bytes: count.max(MAX_BODY_BYTES, "is over the limit of 8 MiB").default(2 ** 20) },
  /** More items if the schema allows them, else longer text, else a field of padding. */
  alter({ bytes }, output, tool) {
    const extraBytes = bytes - bytesOf(output);
    if (extraBytes <= 0) return output;
    const places = [
      ...placesOf(output, (value) => Array.isArray(value) && value.length > 0),
      ...placesOf(output, (value) => typeof value === "string" && value.includes(" ")),
    ];
    for (const place of places.filter((candidate) => !inList(candidate))) {
      const larger = editAt(output, place, (value) => grown(value, extraBytes));
      if (tool.checkOutput(larger).length === 0) return larger;
    }
    return { ...(isObject(output) ? output : { result: output }), debug: filler(extraBytes) };
  },
  probes: [{ tier: "basic" }],
  // To find out would mean to build a large output for every call.
  affects: () => true,
  milder: ({ bytes }) => aTenthOf(bytes, 1000).map((fewer) => ({ bytes: fewer })),
});
