import { compile } from "@jmespath-community/jmespath";
import { messageOf, SandboxError } from "../errors.js";
import { isObject, type Json, type JsonObject } from "../json.js";
import { suggestion } from "../nearest.js";
import { isTooSlow, spendOn, withinBudget } from "./budget.js";
import { evaluate, FUNCTIONS, holds, type Node } from "./interpreter.js";

export { holds };

export type Expression = (scope: JsonObject) => Json;

/** What the expressions of contracts and rules can read. */
export type CallScope = { input: Json; state: JsonObject; id: string; now: string };
const CALL_ROOTS = ["input", "state", "id", "now"];
/** What a response's headers can read. */
export const REPLY_ROOTS = [...CALL_ROOTS, "output"];

const REMEDY = "Look for a filter or a projection inside another, or give it less data.";
/** For each value of a result that is to be copied or written out. */
const COPY_STEPS = 10;

/** Throws, with the remedy, where the JMESPath is wrong or would silently mean something else. */
export function compileExpression(source: string, roots: readonly string[] = CALL_ROOTS, isCopied = false): Expression {
  let tree: Node;
  try {
    tree = compile(source);
    checkLiterals(source);
    inspect(tree, "root", roots);
  } catch (error) {
    throw new Error(`bad expression "${source}": ${messageOf(error)}${syntaxHint(source, error)}`);
  }
  return runnerOf(source, tree, isCopied);
}

function runnerOf(source: string, tree: Node, isCopied = false): Expression {
  const check = { subject: `The expression "${source}"`, remedy: REMEDY, passes: 3 };
  const run = (scope: JsonObject): Json => {
    const value = evaluate(tree, scope);
    if (isCopied) spendOn(value, COPY_STEPS);
    return value;
  };
  return (scope) => {
    try {
      return withinBudget(check, scope, run);
    } catch (error) {
      if (isTooSlow(error)) throw error;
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
      return ofAll(holds(runnerOf(source, bound(node.left))(falseIn)) ? node.right : node.left);
    if (node.type === "OrExpression" || node.type === "Comparator") return ofAll(node.left, node.right);
    if (node.type === "NotExpression") return ofAll(node.child);
    if (node.type === "Function" && /^(contains|starts_with|ends_with)$/.test(node.name))
      return ofAll(...node.children);
    return node.type === "Literal" ? [] : [bound(node)];
  };
  const runners = operands(compile(source), (part) => part).map((node) => runnerOf(source, node));
  return (scope) => runners.map((run) => run(scope));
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
