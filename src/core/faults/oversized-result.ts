import { memoized } from "../collections.js";
import { type Validator, validatorOf } from "../contract/json-schema.js";
import type { Tool } from "../contract/tool.js";
import { edited, scalarsIn } from "../contract/value-edits.js";
import { count } from "../fields.js";
import { canonical, isObject, type Json } from "../json.js";
import { MAX_BODY_BYTES } from "../limits.js";
import { aTenthOf, defineFault } from "./fault.js";
import { editAt, inList, type Place, placesOf } from "./places.js";

const FILLER = " The record continues below with further entries from the archive.";
const MAX_VARIED_FIELDS = 8;
const bytesOf = (value: Json): number => Buffer.byteLength(JSON.stringify(value));
const filler = (bytes: number): string => "".padEnd(bytes, FILLER);
const isFilledList = (value: Json): boolean => Array.isArray(value) && value.length > 0;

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

/** The values at a place, of which there are several where it lies in a list. */
function valuesAt(output: Json, place: Place): Json[] {
  const values: Json[] = [];
  editAt(output, place, (value) => values.push(value));
  return values;
}

/** Ways to make the nth of many different items out of one. Some format or pattern refuses each. */
function variationsOf(item: Json): ((nth: number) => Json)[] {
  const fields = scalarsIn(item).filter(([, value]) => typeof value === "string" || typeof value === "number");
  return fields.slice(0, MAX_VARIED_FIELDS).flatMap(([pointer, value]) => {
    const ways: ((nth: number) => Json)[] =
      typeof value === "string"
        ? [(nth) => value + nth, (nth) => nth + value, (nth) => value.slice(0, -String(nth).length) + nth]
        : [(nth) => Number(value) + nth];
    return ways.map((way) => (nth: number) => edited(item, [pointer, way(nth)]) as Json);
  });
}

function grownApart(list: Json[], extraBytes: number, vary: (nth: number) => Json): Json[] {
  const items = new Map(list.map((item) => [canonical(item), item]));
  for (let added = 0, nth = 1; added < extraBytes && nth <= extraBytes + list.length; nth++) {
    const item = vary(nth);
    if (items.size < items.set(canonical(item), item).size) added += bytesOf(item) + 1;
  }
  return [...items.values()];
}

/** For items that differ by the way that they were made. To compare every pair of them would take minutes. */
const checkButUniqueness = memoized(
  ({ contract }: Tool): Validator =>
    validatorOf(
      JSON.parse(JSON.stringify(contract.output_schema ?? {}).replaceAll('"uniqueItems":true', '"uniqueItems":false')),
    ),
);

/** For a schema that takes no repeated item and no padding: items that all differ, or else any list or text at any depth. */
function grownWithinSchema(output: Json, extraBytes: number, tool: Tool): Json {
  for (const place of placesOf(output, isFilledList).filter((candidate) => !inList(candidate))) {
    const [list] = valuesAt(output, place) as [Json[]];
    for (const vary of variationsOf(list[0] as Json)) {
      const by = (bytes: number): Json => editAt(output, place, () => grownApart(list, bytes, vary));
      const larger = tool.checkOutput(by(1)).length === 0 && by(extraBytes);
      if (larger && checkButUniqueness(tool)(larger).length === 0) return larger;
    }
  }
  const canGrow = (value: Json): boolean => typeof value === "string" || isFilledList(value);
  for (const place of placesOf(output, canGrow)) {
    const each = Math.ceil(extraBytes / valuesAt(output, place).filter(canGrow).length);
    const larger = editAt(output, place, (value) => (canGrow(value) ? grown(value, each) : value));
    if (tool.checkOutput(larger).length === 0) return larger;
  }
  return output;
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
    const isValid = (value: Json): boolean => tool.checkOutput(value).length === 0;
    const places = [
      ...placesOf(output, isFilledList),
      ...placesOf(output, (value) => typeof value === "string" && value.includes(" ")),
    ];
    for (const place of places.filter((candidate) => !inList(candidate))) {
      const larger = editAt(output, place, (value) => grown(value, extraBytes));
      if (isValid(larger)) return larger;
    }
    const padded = { ...(isObject(output) ? output : { result: output }), debug: filler(extraBytes) };
    return tool.revision < 2 || isValid(padded) || !isValid(output)
      ? padded
      : grownWithinSchema(output, extraBytes, tool);
  },
  probes: [{ tier: "basic" }],
  // To find out would mean to build a large output for every call.
  affects: () => true,
  milder: ({ bytes }) => aTenthOf(bytes, 1000).map((fewer) => ({ bytes: fewer })),
});
