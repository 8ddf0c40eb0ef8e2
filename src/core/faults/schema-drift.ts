import * as z from "zod";
import { pick } from "../draws.js";
import { choice } from "../fields.js";
import { isObject, type Json, type JsonObject, mapFields, withoutField } from "../json.js";
import { defineFault } from "./fault.js";
import { editAt, placesOf } from "./places.js";

const CHANGES = ["add_field", "drop_field", "retype"] as const;

function retyped(value: Json): Json {
  if (typeof value === "string") return { value };
  return Array.isArray(value) ? { items: value } : JSON.stringify(value);
}

export const schemaDrift = defineFault({
  cause: "The service has changed the shape of its result",
  class: "wrong_result",
  phase: "after",
  settings: { change: choice("change", CHANGES).optional(), field: z.string().optional() },
  resolve: ({ change, field }, random) => ({ change: change ?? pick(random, CHANGES), ...(field && { field }) }),
  /** Changes the outermost object, or those that have the named `field`. Unnamed, it takes a required field. */
  alter({ change, field }, output, { contract }) {
    const named = change !== "add_field" && field !== undefined;
    const [place] = placesOf(output, (value) => isObject(value) && (!named || Object.hasOwn(value, field)));
    const required = [contract.output_schema?.required].flat();

    const drift = (object: JsonObject): Json => {
      if (change === "add_field") return { ...object, [field ?? "_meta"]: { api_version: "v2", region: "eu-west-1" } };
      const names = Object.keys(object);
      const victim = field ?? names.find((name) => required.includes(name)) ?? names[0] ?? "";
      if (change === "drop_field") return withoutField(object, victim);
      return mapFields(object, (value, name) => (name === victim ? retyped(value) : value));
    };
    return place === undefined ? output : editAt(output, place, (value) => (isObject(value) ? drift(value) : value));
  },
  probes: [
    { tier: "basic", change: "drop_field" },
    { tier: "basic", change: "retype" },
    { tier: "basic", change: "add_field" },
  ],
});
