import { pathArguments, type Route, SENT_BODY } from "../../core/contract/route.js";
import { schemaViolations } from "../../core/contract/schema-mistakes.js";
import { declaredFields, declaredTypes, partsOf } from "../../core/contract/schema-parts.js";
import { Shape } from "../../core/contract/shape.js";
import { asText, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import { listOf, objectOf, textOf, Unservable } from "../definition.js";
import { type Body, bodyOf } from "./body.js";
import { schemaFor } from "./schemas.js";
import { type FieldSpelling, formSpelling, parameterSpelling, routeSpelling } from "./spelling.js";

// OpenAPI says to ignore parameters with these names.
const IGNORED_HEADERS = /^(accept|content-type|authorization)$/i;

/** An operation's parameters and body, gathered into one object of arguments. */
export class Arguments {
  readonly notes: string[] = [];
  private readonly places: Omit<Route, "method" | "path"> = {};
  private readonly spellings = new Map<string, FieldSpelling>();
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
      this.add(name, { ...(!declared?.content && { schema: { type: "string" } }), ...declared, required: true });
    }
    for (const parameter of parameters) this.addParameter(parameter);
    const body = bodyOf(operation, document);
    if (body) this.addBody(body);
  }

  get names(): string[] {
    return [...this.properties.keys()];
  }

  /** Where each argument travels, and how it is spelled there. */
  get route(): Omit<Route, "method" | "path"> {
    return { ...this.places, ...routeSpelling(this.spellings) };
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
    if (parameter.in) this.spellings.set(name, parameterSpelling(parameter, declared, this.document));
  }

  private addBody(body: Body): void {
    const { schema, fields, required } = body;
    this.addEncoding(body);
    // Also tells the route that the other arguments are in the body, whatever its method.
    this.places.query ??= [];
    if (!fields || [...fields.properties.keys(), ...fields.required].some((name) => this.properties.has(name))) {
      let name = "body";
      while (this.properties.has(name)) name = `request_${name}`;
      this.places.body = name;
      this.add(name, { schema, required });
      return;
    }
    const needed = fields.required;
    for (const [name, field] of fields.properties) this.properties.set(name, field);
    if (fields.closed) this.constraints.additionalProperties = false;
    if (required) for (const name of needed) this.required.add(name);
    else if (needed.length > 0) {
      // The body may be left out, but one that is sent has its required fields.
      const rules = [...fields.properties.keys(), SENT_BODY].map((name) => [
        name,
        needed.filter((other) => other !== name),
      ]);
      this.constraints.dependentRequired = Object.fromEntries(rules.filter(([, others]) => others?.length));
      this.places.optional_body = true;
    }
  }

  private addEncoding({ schema, form, mediaType, encoding }: Body): void {
    const parts = partsOf(schema, this.document);
    // Unless told, a route sends a string as plain text.
    const usual = form
      ? /urlencoded/i
      : declaredTypes(parts).has("string")
        ? /^text\/plain$/i
        : /^application\/json\s*(;|$)/i;
    if (form) this.places.form = true;
    if (!usual.test(mediaType)) this.places.content_type = mediaType;
    for (const name of form ? declaredFields(parts).filter((field) => !this.spellings.has(field)) : []) {
      const field = { anyOf: parts.flatMap(({ properties }) => fieldOf(properties, name) ?? []) };
      const multipart = /^multipart/i.test(mediaType);
      this.spellings.set(name, formSpelling(objectOf(fieldOf(encoding, name)), field, this.document, multipart));
    }
  }
}

/** Only what holds whichever branch of a choice is taken counts. */
function refuseImpossible(name: string, schema: JsonObject): void {
  if (new Shape([fieldOf(schema.properties, name) ?? true], schema, () => true).impossible)
    throw new Unservable(`no request can be valid: no value fits the schema of "${name}"`);
}
