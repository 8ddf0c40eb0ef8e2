// JSON Schema and OpenAPI say what type their own values have, whatever those look like to YAML.
import { isMap, isScalar, isSeq, type Scalar } from "yaml";
import { declaredTypes, partsOf, partsOfField, partsOfItems } from "../core/contract/schema-parts.js";
import { orUndefined } from "../core/errors.js";
import { fieldOf, isObject, type Json, type JsonObject } from "../core/json.js";
import { hasLostDigits, isBare, readAs } from "./scalars.js";

const SCHEMA = /^(in|out)put[-_ ]?schema$/i;
/** Their keys are the writer's own names, and no keywords. */
const NAMES = /^(properties|patternProperties|dependentSchemas|\$defs|definitions|schemas|responses)$/;
const DATA = /^(enum|const|default|examples?)$/;
const TEXT = /^(required|title|summary|description|pattern|format|name|operationId)$/;
const FLAG =
  /^(required|(x-)?nullable|(read|write)Only|deprecated|explode|uniqueItems|(additional|unevaluated)\w+|exclusiveM\w+|allow[A-Z]\w+|\w+Hint)$/;
const COMBINERS = ["$ref", "allOf", "anyOf", "oneOf"];

type Child = [key: string, node: unknown, value: Json | undefined];

function childrenOf(node: unknown, value?: Json): Child[] {
  if (isMap(node)) return node.items.map((pair) => [String(pair.key), pair.value, fieldOf(value, String(pair.key))]);
  return isSeq(node) ? node.items.map((item, at) => ["", item, Array.isArray(value) ? value[at] : undefined]) : [];
}

/** Gives scalars the types that their schemas ask for, and gathers those whose type is so known. */
export class SchemaValues {
  /** Whether the document now has another value. */
  changed = false;

  constructor(private readonly settled: Set<Scalar>) {}

  /** In a file of ours, whose other parts are not schemas. */
  inContracts(node: unknown, value?: Json): void {
    for (const [key, child, inner] of childrenOf(node, value)) {
      if (SCHEMA.test(key) && isObject(inner)) this.inDefinition(child, inner, inner);
      else this.inContracts(child, inner);
    }
  }

  /** In a schema, or in a part of an OpenAPI document or a tool list. References start from `root`. */
  inDefinition(node: unknown, value: Json | undefined, root: JsonObject): void {
    if (isScalar(node)) this.settled.add(node);
    for (const [key, child, inner] of childrenOf(node, value)) {
      if (DATA.test(key)) {
        // A broken reference is reported by whoever uses the schema.
        orUndefined(() => this.inKeyword(key, child, partsOf(fieldOf(value, "schema") ?? value, root), root));
      } else if (NAMES.test(key)) {
        for (const [, named, its] of childrenOf(child, inner)) this.inDefinition(named, its, root);
      } else {
        for (const item of isSeq(child) ? child.items : [child]) {
          if (!isScalar(item) || !isBare(item)) continue;
          if (key === "type" && item.source === "null") this.set(item, "null");
          else if (FLAG.test(key) && item === child) this.set(item, readAs("boolean", item));
          else if (TEXT.test(key)) this.set(item, readAs("string", item));
        }
        this.inDefinition(child, inner, SCHEMA.test(key) && isObject(inner) ? inner : root);
      }
    }
  }

  private inKeyword(keyword: string, node: unknown, parts: JsonObject[], root: JsonObject): void {
    const several = keyword === "enum" || keyword === "examples";
    for (const item of several ? childrenOf(node).map(([, child]) => child) : [node]) {
      // OpenAPI 3 wraps each named example.
      const data = (several && isMap(node) && isMap(item) && item.get("value", true)) || item;
      this.inData(data, parts, root, keyword === "enum" || keyword === "const");
    }
  }

  /** Where a value must match it `exactly`, a number that has lost digits stays in doubt. */
  private inData(node: unknown, parts: JsonObject[], root: JsonObject, exactly: boolean): void {
    for (const [key, child] of childrenOf(node))
      this.inData(child, isSeq(node) ? partsOfItems(parts, root) : partsOfField(parts, key, root), root, exactly);
    if (!isScalar(node) || !isBare(node)) return;
    if (parts.some((part) => !["type", ...COMBINERS].some((keyword) => keyword in part))) return;
    const types = new Set([...declaredTypes(parts)].map((type) => (type === "integer" ? "number" : String(type))));
    const [only, second] = [...types].flatMap((type) => readAs(type, node) ?? []);
    if (only === undefined || second !== undefined) return;
    this.set(node, only);
    if (!(exactly && hasLostDigits(node))) this.settled.add(node);
  }

  private set(node: Scalar, value: unknown): void {
    if (value === undefined || value === node.value) return;
    node.value = value;
    this.changed = true;
  }
}
