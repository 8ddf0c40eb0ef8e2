import { compile } from "@jmespath-community/jmespath";
import { messageOf, SandboxError } from "../errors.js";
import { isObject, type Json, type JsonObject } from "../json.js";
import { suggestion } from "../nearest.js";
import { interpreter, type Node } from "./interpreter.js";

export type Expression = (scope: JsonObject) => Json;

/** What the expressions of contracts and rules can read. */
export type CallScope = { input: Json; state: JsonObject; id: string; now: string };
const FUNCTIONS = interpreter.runtime.getRegistered();
const CALL_ROOTS = ["input", "state", "id", "now"];
/** What a response's headers can read. */
export const REPLY_ROOTS = [...CALL_ROOTS, "output"];

/** Throws, with the remedy, where the JMESPath is wrong or would silently mean something else. */
export function compileExpression(source: string, roots: readonly string[] = CALL_ROOTS): Expression {
  let tree: Node;
  try {
    tree = compile(source);
    checkLiterals(source);
    inspect(tree, "root", roots);
  } catch (error) {
    throw new Error(`bad expression "${source}": ${messageOf(error)}${syntaxHint(source, error)}`);
  }
  return (scope) => {
    try {
      return interpreter.search(tree, scope);
    } catch (error) {
      throw new SandboxError("bad_expression", `The expression "${source}" failed: ${messageOf(error)}`);
    }
  };
}

/** What an expression that is false in this scope rests on: the values that it compares, or else its own. */
export function compileOperands(source: string, falseIn: JsonObject): (scope: JsonObject) => Json[] {
  // `bound` puts a part back inside the `let`s that it stood in.
  const operands = (node: Node, bound: (part: Node) => Node): Node[] => {
    const ofAll = (...parts: Node[]): Node[] => parts.flatMap((part) => operands(part, bound));
    if (node.type === "LetExpression") return operands(node.expression, (expression) => bound({ ...node, expression }));
    if (node.type === "AndExpression")
      return ofAll(holds(interpreter.search(bound(node.left), falseIn)) ? node.right : node.left);
    if (node.type === "OrExpression" || node.type === "Comparator") return ofAll(node.left, node.right);
    if (node.type === "NotExpression") return ofAll(node.child);
    if (node.type === "Function" && /^(contains|starts_with|ends_with)$/.test(node.name))
      return ofAll(...node.children);
    return node.type === "Literal" ? [] : [bound(node)];
  };
  const nodes = operands(compile(source), (part) => part);
  return (scope) => nodes.map((node) => interpreter.search(node, scope));
}

/** JMESPath's truth: false, null and anything empty do not hold; zero does. */
export function holds(value: Json): boolean {
  if (typeof value === "object" && value !== null)
    return (Array.isArray(value) ? value : Object.keys(value)).length > 0;
  return value !== false && value !== null && value !== "";
}

function syntaxHint(source: string, error: unknown): string {
  const bareNumber = /[<>=*+-]\s*-?\d/.test(source) && /token/i.test(messageOf(error));
  return bareNumber ? ". A number goes in backticks, as in `100`" : "";
}

/** In JMESPath `true` and "text" name fields, so inside a filter each would silently be null. */
function checkLiterals(source: string): void {
  const tokens = source.match(/'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\])*"|[=!]=|\w+|\S/gs) ?? [];
  const compares = (token?: string): boolean => token === "==" || token === "!=";
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (before === "." || after === "." || after === "[" || after === ":") continue;
    if (/^(true|false|null)$/i.test(token))
      throw new Error(`a bare ${token} is a field's name. Write \`${token.toLowerCase()}\`, in backticks`);
    if (token.startsWith('"') && compares(before))
      throw new Error(`${token} is a field's name. Text goes in single quotes; for the field, write @.${token}`);
  }
}

/** What a bare name is looked up in: the scope itself, a row of a list, or something else. */
type Subject = "root" | "row" | "other";

function inspect(node: Node, subject: Subject, roots: readonly string[]): void {
  const visit = (child: Node, childSubject: Subject = subject): void => inspect(child, childSubject, roots);
  if (node.type === "Field") checkName(node.name, subject, roots);
  else if (node.type === "Literal") return;
  else if (node.type === "Subexpression" || node.type === "Pipe" || node.type === "IndexExpression") {
    visit(node.left);
    visit(node.right, node.left.type === "Root" ? "root" : node.right.type === "Field" ? "other" : "row");
  } else if (node.type === "FilterProjection" || node.type === "Projection" || node.type === "ValueProjection") {
    visit(node.left);
    visit(node.right, node.right.type === "Field" ? "other" : "row");
    if (node.type === "FilterProjection") visit(node.condition, "row");
  } else if (node.type === "ExpressionReference") visit(node.child, "row");
  else {
    checkOperation(node);
    for (const child of Object.values(node).flat()) if (isObject(child)) visit(child as unknown as Node);
  }
}

function checkName(name: string, subject: Subject, roots: readonly string[]): void {
  if (subject === "root" && !roots.includes(name)) {
    throw new Error(`unknown name "${name}". ${suggestion(name, roots)} Text goes in single quotes`);
  }
  // Rows often have an `id` or a `state` of their own; they hardly ever have these.
  if (subject === "row" && (name === "input" || name === "now")) {
    throw new Error(`here "${name}" is a field of the row. Write $.${name} for the call's, or @.${name} for the row's`);
  }
}

function checkOperation(node: Node): void {
  if (node.type === "Function" && !FUNCTIONS.includes(node.name)) {
    throw new Error(`unknown function "${node.name}". ${suggestion(node.name, FUNCTIONS)}`);
  }
  if (node.type !== "Comparator" || node.name === "EQ" || node.name === "NE") return;
  const isText = (side: Node): boolean =>
    (side.type === "Literal" && typeof side.value === "string") || (side.type === "Field" && side.name === "now");
  if (isText(node.left) || isText(node.right)) {
    throw new Error("only numbers can be ordered. Write a number as `100`, and a time as epoch(TIME)");
  }
}
