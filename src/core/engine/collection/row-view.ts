import { snakeCase } from "../../contract/plausible.js";
import { declaredFields, partsOf, partsOfField, partsOfItems } from "../../contract/schema-parts.js";
import type { Tool } from "../../contract/tool.js";
import { fieldOf, isObject, type Json, type JsonObject, withoutField } from "../../json.js";

/** The values of the path's arguments above a row, as in `acme/shop`. No reply shows it. */
export const PARENT = "_parent";
const NAMING = ["value", "login", "name", "slug", "number", "id"];

/** Shows rows as one tool's schema wants them. What a row lacks, or holds in another form, comes from the usual output. */
export class RowView {
  /** The row of the usual output. */
  readonly madeUp: JsonObject;
  private readonly path: string[];
  private readonly spellings: Map<string, string>;
  private readonly isList: boolean;
  private readonly isShown: (name: string) => boolean;

  constructor(
    private readonly tool: Tool,
    private readonly usual: Json,
  ) {
    const { collection, output_schema: schema = {} } = tool.contract;
    this.path = collection?.at?.split(".") ?? [];
    this.isList = collection?.action === "list";
    const [first] = [this.path.reduce<Json | undefined>(fieldOf, usual)].flat();
    this.madeUp = isObject(first) && (tool.contract.output_schema || tool.responses.length > 0) ? first : {};
    this.spellings = new Map(Object.keys(this.madeUp).map((name) => [snakeCase(name), name]));
    const holder = this.path.reduce((parts, name) => partsOfField(parts, name, schema), partsOf(schema, schema));
    const parts = this.isList ? partsOfItems(holder, schema) : holder;
    const declared = declaredFields(parts);
    const secret = declared.filter((name) => partsOfField(parts, name, schema).some(({ writeOnly }) => writeOnly));
    this.isShown = (name) =>
      declared.length === 0
        ? name !== PARENT
        : (declared.includes(name) || name in this.madeUp) && !secret.includes(name);
  }

  /** An argument's name as the reply spells it: `Body` may be `body`. */
  nameOf(argument: string): string {
    if (Object.hasOwn(this.madeUp, argument)) return argument;
    return this.spellings.get(snakeCase(argument)) ?? argument;
  }

  /** The usual output, with this row or these rows in the place of its own. */
  reply(rows: JsonObject | JsonObject[]): Json {
    if (Array.isArray(rows)) return this.holding(rows.map((row) => this.shown(row)));
    const output = this.holding(this.shown(rows));
    return this.tool.checkOutput(output).length === 0 ? output : this.usual;
  }

  /** Each field goes over the made-up row's where the schema allows it. Null may also be an empty list, or no field. */
  shown(row: JsonObject): JsonObject {
    const fields = Object.entries(row).filter(([name]) => this.isShown(name));
    const whole = { ...this.madeUp, ...Object.fromEntries(fields) };
    if (this.fits(whole)) return whole;
    const shown = new Map(Object.entries(this.madeUp));
    for (const [name, value] of fields) {
      const forms = value === null ? [null, []] : [value, expanded(value, fieldOf(this.madeUp, name))];
      const form = forms.find((one) => this.fits({ ...this.madeUp, [name]: one }));
      if (form !== undefined) shown.set(name, form);
      else if (value === null && this.fits(withoutField(this.madeUp, name))) shown.delete(name);
    }
    const merged = Object.fromEntries(shown);
    return this.fits(merged) ? merged : this.madeUp;
  }

  private fits(row: JsonObject): boolean {
    return this.tool.checkOutput(this.holding(this.isList ? [row] : row)).length === 0;
  }

  private holding(rows: Json): Json {
    return withValueAt(this.usual, this.path, rows);
  }
}

/** A client often names what the reply spells out: `ann` for a user whose `login` that is. */
function expanded(value: Json, sample: Json | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => expanded(item, [sample].flat()[0]));
  if (typeof value === "object") return value;
  const name = NAMING.find((field) => typeof fieldOf(sample, field) === typeof value);
  return name && isObject(sample) ? { ...sample, [name]: value } : String(value);
}

export function withValueAt(outer: Json | undefined, [name, ...rest]: string[], value: Json): Json {
  if (name === undefined) return value;
  return { ...(isObject(outer) && outer), [name]: withValueAt(fieldOf(outer, name), rest, value) };
}
