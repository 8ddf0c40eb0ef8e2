import {
  declaredFields,
  declaredTypes,
  partsOf,
  partsOfField,
  partsOfItems,
} from "../../core/contract/schema-parts.js";
import type { Json, JsonObject } from "../../core/json.js";

/** The types and fields that a schema of a document may have, read without converting it. */
export class Outline {
  private constructor(
    private readonly parts: JsonObject[],
    private readonly document: JsonObject,
  ) {}

  static of(schema: Json | undefined, document: JsonObject): Outline {
    return new Outline(partsOf(schema, document), document);
  }

  is(type: string): boolean {
    return declaredTypes(this.parts).has(type);
  }

  get fields(): string[] {
    return declaredFields(this.parts);
  }

  /** Those that hold neither a mapping nor a list. */
  get plainFields(): string[] {
    return this.fields.filter((name) => !this.at(name).is("object") && !this.at(name).is("array"));
  }

  /** Its fields and theirs, as in `meta.next`, the outer ones first. */
  paths(depth: number): string[] {
    const own = depth > 0 ? this.fields.filter((name) => !name.includes(".")) : [];
    return [
      ...own,
      ...own.flatMap((name) =>
        this.at(name)
          .paths(depth - 1)
          .map((inner) => `${name}.${inner}`),
      ),
    ];
  }

  get items(): Outline {
    return new Outline(partsOfItems(this.parts, this.document), this.document);
  }

  at(path?: string): Outline {
    const steps = path?.split(".") ?? [];
    return new Outline(
      steps.reduce((parts, name) => partsOfField(parts, name, this.document), this.parts),
      this.document,
    );
  }
}
