import { cached } from "../collections.js";
import { isObject, type Json, type JsonObject, pointerTo } from "../json.js";
import { declaredFields, partsOf, partsOfField, partsOfItems } from "./schema-parts.js";

/** What a schema says of one place, worked out once for all the rows that have that place. */
class Place {
  readonly isDescribed: boolean;
  private readonly declared: Set<string>;
  private readonly isOpen: boolean;
  private readonly fields = new Map<string | undefined, Place>();
  private ofItems?: Place;

  constructor(
    private readonly parts: JsonObject[],
    private readonly root: JsonObject,
  ) {
    this.isDescribed = parts.length > 0;
    this.declared = new Set(declaredFields(parts));
    this.isOpen = this.declared.size === 0 || parts.some((part) => part.additionalProperties || part.patternProperties);
  }

  get items(): Place {
    this.ofItems ??= new Place(partsOfItems(this.parts, this.root), this.root);
    return this.ofItems;
  }

  /** Nothing for a field that is unknown here. */
  field(name: string): Place | undefined {
    const declared = this.declared.has(name) ? name : undefined;
    if (declared === undefined && !this.isOpen) return undefined;
    return cached(this.fields, declared, () => new Place(partsOfField(this.parts, name, this.root), this.root));
  }
}

/** Splits a real service's output into what its schema declares and the pointers of the rest, each shape once. */
export function withoutUnknownFields(output: Json, schema: JsonObject): { known: Json; unknown: string[] } {
  const unknown = new Map<string, string>();

  const keep = (value: Json, place: Place, pointer: string, shape: string): Json => {
    if (!place.isDescribed) return value;
    const isPlain = (inner: Json): boolean => typeof inner !== "object";
    if (Array.isArray(value))
      return value.map((item, at) =>
        isPlain(item) ? item : keep(item, place.items, `${pointer}/${at}`, `${shape}/*`),
      );
    if (!isObject(value)) return value;
    const fields: [string, Json][] = [];
    for (const [name, field] of Object.entries(value)) {
      const inner = place.field(name);
      if (!inner) cached(unknown, pointerTo(shape, name), () => pointerTo(pointer, name));
      else if (isPlain(field)) fields.push([name, field]);
      else fields.push([name, keep(field, inner, pointerTo(pointer, name), pointerTo(shape, name))]);
    }
    return Object.fromEntries(fields);
  };

  return { known: keep(output, new Place(partsOf(schema, schema), schema), "", ""), unknown: [...unknown.values()] };
}
