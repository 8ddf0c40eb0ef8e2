import { pathArguments, type Route } from "../../core/contract/route.js";
import { schemaViolations } from "../../core/contract/schema-mistakes.js";
import { Shape } from "../../core/contract/shape.js";
import { asText, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { listOf, objectOf, textOf, Unservable } from "../definition.js";
import { type Body, bodyOf } from "./body.js";
import { follow } from "./references.js";
import { schemaFor } from "./schemas.js";

// OpenAPI says to ignore parameters with these names.
const IGNORED_HEADERS = /^(accept|content-type|authorization)$/i;
const STYLES: Record<string, string> = {
  spaceDelimited: "space",
  pipeDelimited: "pipe",
  tabDelimited: "tab",
  label: "label",
  matrix: "matrix",
};

/** An operation's parameters and body, gathered into one object of arguments. */
export class Arguments {
  readonly notes: string[] = [];
  readonly places: Pick<Route, "query" | "headers" | "body" | "form"> & { styles?: Record<string, string> } = {};
  private readonly properties = new Map<string, Json>();
  private readonly required = new Set<string>();
  private readonly constraints: JsonObject = {};

  constructor(
    path: string,
    operation: JsonObject,
    private readonly document: JsonObject,
  ) {
    const parameters = listOf(operation.parameters).map(objectOf);
    for (const name of new Set(pathArguments(path))) {
      const declared = parameters.find((parameter) => parameter.in === "path" && parameter.name === name);
      this.add(name, { schema: { type: "string" }, ...declared, required: true });
    }
    for (const parameter of parameters) this.addParameter(parameter);
    const body = bodyOf(operation, document);
    if (body) this.addBody(body);
  }

  get schema(): JsonObject {
    const properties = Object.fromEntries(this.properties);
    const required = this.required.size > 0 && { required: [...this.required] };
    const whole = { type: "object", ...required, properties, ...this.constraints };
    const schema = schemaFor("request", whole, this.document);
    // A broken schema is reported once the whole contract is checked.
    if (schemaViolations(schema).length === 0) for (const name of this.required) refuseImpossible(name, schema);
    return schema;
  }

  private addParameter(parameter: JsonObject): void {
    const name = textOf(parameter.name);
    const place = parameter.in;
    if (name === undefined) throw new Unservable("one of its parameters has no name");
    if (place === "path" || (place === "header" && IGNORED_HEADERS.test(name))) return;
    if (place !== "query" && place !== "header")
      this.notes.push(`the ${asText(place)} parameter "${name}" is not read`);
    else if (this.properties.has(name))
      this.notes.push(`the ${asText(place)} parameter "${name}" is not read, since another parameter has that name`);
    else {
      const key = place === "query" ? "query" : "headers";
      this.places[key] ??= [];
      this.places[key].push(name);
      this.add(name, parameter);
    }
  }

  private add(name: string, parameter: JsonObject): void {
    const { schema, content, description, example, required } = parameter;
    const declared = objectOf(schema ?? fieldOf(Object.values(objectOf(content))[0], "schema"));
    const remarks = { ...(textOf(description) && { description }), ...(example !== undefined && { example }) };
    this.properties.set(name, { ...declared, ...(remarks as JsonObject) });
    if (required === true) this.required.add(name);
    this.addStyle(name, parameter);
  }

  private addStyle(name: string, { style, explode, in: place }: JsonObject): void {
    const isList = follow(this.properties.get(name), this.document).type === "array";
    const commas = isList && explode === false && place !== "path" && place !== "header";
    const found = fieldOf(STYLES, asText(style)) ?? (commas ? "comma" : undefined);
    if (found) this.places.styles = { ...this.places.styles, [name]: asText(found) };
  }

  private addBody({ schema, fields, required, form, encoding }: Body): void {
    if (form) this.places.form = true;
    // Also tells the route that the other arguments are in the body, whatever its method.
    this.places.query ??= [];
    if (!fields || [...fields.properties.keys(), ...fields.required].some((name) => this.properties.has(name))) {
      let name = "body";
      while (this.properties.has(name)) name = `request_${name}`;
      this.places.body = name;
      this.add(name, { schema, required });
      return;
    }
    const sent = (name: string): boolean => follow(fields.properties.get(name), this.document).readOnly !== true;
    const needed = [...new Set(fields.required)].filter(sent);
    for (const [name, field] of fields.properties) {
      this.properties.set(name, field);
      if (form) this.addStyle(name, objectOf(fieldOf(encoding, name)));
    }
    if (fields.closed) this.constraints.additionalProperties = false;
    if (required) for (const name of needed) this.required.add(name);
    else if (needed.length > 0) {
      // The body may be left out, but one that is sent has its required fields.
      const rules = [...fields.properties.keys()].map((name) => [name, needed.filter((other) => other !== name)]);
      this.constraints.dependentRequired = Object.fromEntries(rules.filter(([, others]) => others?.length));
    }
  }
}

/** Only what holds whichever branch of a choice is taken counts. */
function refuseImpossible(name: string, schema: JsonObject): void {
  if (new Shape([fieldOf(schema.properties, name) ?? true], schema, () => true).impossible)
    throw new Unservable(`no request can be valid: no value fits the schema of "${name}"`);
}
