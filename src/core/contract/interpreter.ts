// Our own instance of the JMESPath interpreter: it counts its steps, and is without the library's surprises.
import { type compile, TreeInterpreter } from "@jmespath-community/jmespath";
import { asText, fieldOf, isObject, type Json } from "../json.js";
import { FEWEST_ROWS, positionsWhere } from "../row-index.js";
import { allowOnePass, spend, stepsToList } from "./budget.js";
import { addFunctions, spendOnCall, stepsToScan } from "./functions.js";

export type Node = ReturnType<typeof compile>;
type NodeOf<Type> = Node & { type: Type };

type Library = typeof TreeInterpreter;

const STEPS = { node: 4, made: 6, variable: 12, found: 12 };
const [LONG_LIST, OVER_AND_OVER] = [100, 5];

/** JMESPath's truth: false, null and anything empty do not hold; zero does. */
export function holds(value: Json): boolean {
  if (typeof value === "object" && value !== null)
    return (Array.isArray(value) ? value : Object.keys(value)).length > 0;
  return value !== false && value !== null && value !== "";
}

class Interpreter extends (TreeInterpreter.constructor as new () => Library) {
  private variables = new Map<string, Json>();

  private readings?: Map<Json, number>;

  override search(node: Node, scope: Json): Json {
    try {
      return super.search(node, scope) as Json;
    } finally {
      this.readings = undefined;
    }
  }

  override visit(node: Node, value: Json): Json {
    spend(STEPS.node);
    switch (node.type) {
      // The library would find `constructor` in every object.
      case "Field":
        return this.noted(fieldOf(value, node.name) ?? null);
      // It also loses variables inside `&expression`, and an outer one that is false, zero or empty.
      case "Variable":
        if (!this.variables.has(node.name)) throw new Error(`there is no variable $${node.name}`);
        return this.noted(this.variables.get(node.name) as Json);
      case "LetExpression":
        return this.withVariables(node, value);
      case "FilterProjection":
        return this.filtered(node, value);
      case "AndExpression":
      case "OrExpression": {
        const left = this.visit(node.left, value);
        return isTrue(left) === (node.type === "OrExpression") ? left : this.visit(node.right, value);
      }
      case "NotExpression":
        return !isTrue(this.visit(node.child, value));
      case "Ternary":
        return this.visit(isTrue(this.visit(node.condition, value)) ? node.trueExpr : node.falseExpr, value);
      case "Comparator":
        if (node.name !== "EQ" && node.name !== "NE") break;
        return areEqual(this.visit(node.left, value), this.visit(node.right, value)) === (node.name === "EQ");
      case "ValueProjection": {
        const rows = this.visit(node.left, value);
        spend(stepsToScan(rows));
        return isObject(rows) ? this.projected(Object.values(rows), node.right) : null;
      }
      case "Function": {
        const args = node.children.map((child) => this.visit(child, value));
        spendOnCall(node.name, args);
        return this.runtime.callFunction(node.name, args) as Json;
      }
      case "Flatten": {
        const list = this.visit(node.child, value);
        if (!Array.isArray(list)) return null;
        for (const item of list) spend(STEPS.made * (Array.isArray(item) ? item.length + 1 : 1));
        return list.flat();
      }
      case "Slice": {
        if (typeof value === "string") spend(2 * value.length);
        const part = super.visit(node, value) as Json;
        spend(stepsToScan(part));
        return part;
      }
      case "MultiSelectList":
      case "MultiSelectHash":
        spend(STEPS.made * node.children.length);
        break;
    }
    return super.visit(node, value) as Json;
  }

  private noted(value: Json): Json {
    if (!Array.isArray(value) || value.length < LONG_LIST) return value;
    this.readings ??= new Map();
    const readings = (this.readings.get(value) ?? 0) + 1;
    this.readings.set(value, readings);
    if (readings === OVER_AND_OVER) allowOnePass();
    return value;
  }

  private filtered({ left, condition, right }: NodeOf<"FilterProjection">, value: Json): Json {
    const rows = this.visit(left, value);
    if (!Array.isArray(rows)) return null;
    return this.projected(this.candidates(rows, condition), right, condition);
  }

  /** A filter that begins like `id == $.input.id` need look only at the rows that an index gives. */
  private candidates(rows: Json[], condition: Node): Json[] {
    if (condition.type === "AndExpression") return this.candidates(rows, condition.left);
    if (condition.type !== "Comparator" || condition.name !== "EQ" || rows.length < FEWEST_ROWS) return rows;
    const { left, right } = condition;
    const [field, other] = left.type === "Field" ? [left, right] : [right, left];
    if (field.type !== "Field" || !isSameForAllRows(other)) return rows;
    const wanted = this.visit(other, null);
    const positions = typeof wanted === "object" ? undefined : positionsWhere(rows, field.name, asText(wanted));
    if (positions) spend(STEPS.found * (positions.length + 4));
    return positions?.map((at) => rows[at] as Json) ?? rows;
  }

  private projected(rows: Json[], shown: Node, condition?: Node): Json[] {
    const results: Json[] = [];
    for (const row of rows) {
      const result = !condition || isTrue(this.visit(condition, row)) ? this.visit(shown, row) : null;
      if (result !== null) results.push(result);
    }
    return results;
  }

  private withVariables({ bindings, expression }: NodeOf<"LetExpression">, value: Json): Json {
    const outer = this.variables;
    const bound = bindings.map(({ variable, reference }) => [variable, this.visit(reference, value)] as const);
    this.variables = new Map([...outer, ...bound]);
    try {
      spend(STEPS.variable * (this.variables.size + 1));
      return this.visit(expression, value);
    } finally {
      this.variables = outer;
    }
  }
}

function isTrue(value: Json): boolean {
  if (isObject(value)) spend(stepsToScan(value));
  return holds(value);
}

function areEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a === "string" && typeof b === "string" && a.length === b.length) spend(a.length >> 6);
  if (a === b || typeof a !== "object" || typeof b !== "object") return a === b;
  spend(STEPS.made);
  const isEqualAt = (item: Json | undefined, other: Json | undefined): boolean => {
    spend(STEPS.node);
    return areEqual(item, other);
  };
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isEqualAt(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const [names, others] = [Object.keys(a), Object.keys(b)];
  spend(stepsToList(names.length) + stepsToList(others.length));
  return names.length === others.length && names.every((name) => isEqualAt(a[name], fieldOf(b, name)));
}

function isSameForAllRows(node: Node): boolean {
  if (node.type === "Subexpression" || node.type === "IndexExpression") return isSameForAllRows(node.left);
  if (node.type === "Function") return node.children.every(isSameForAllRows);
  return node.type === "Literal" || node.type === "Variable" || node.type === "Root";
}

const interpreter: Library = new Interpreter();
addFunctions(interpreter);

export const FUNCTIONS: string[] = interpreter.runtime.getRegistered();

/** Only as part of a check. */
export function evaluate(node: Node, scope: Json): Json {
  return interpreter.search(node, scope);
}
