import { isObject, type Json, mapFields } from "../json.js";

/** A place is a path in which all the items of a list count as one, so an output has about as many as its schema. */
export type Place = string;

const inside = (place: Place, name: string): Place => `${place}/${JSON.stringify(name)}`;
const MAX_PLACES = 64;

/** The places that hold a wanted value, outermost first. */
export function placesOf(output: Json, wanted: (value: Json) => boolean): Place[] {
  const found = new Set<Place>();
  const queue: [Json, Place][] = [[output, ""]];
  for (const [value, place] of queue) {
    if (wanted(value) && found.add(place).size === MAX_PLACES) break;
    if (Array.isArray(value)) for (const item of value) queue.push([item, `${place}/*`]);
    else if (isObject(value))
      for (const [name, field] of Object.entries(value)) queue.push([field, inside(place, name)]);
  }
  return [...found];
}

export function inList(place: Place): boolean {
  return place.includes("/*");
}

export function editAt(value: Json, target: Place, edit: (value: Json) => Json, place: Place = ""): Json {
  if (place === target) return edit(value);
  if (!target.startsWith(place)) return value;
  if (Array.isArray(value)) return value.map((item) => editAt(item, target, edit, `${place}/*`));
  return isObject(value) ? mapFields(value, (field, name) => editAt(field, target, edit, inside(place, name))) : value;
}
