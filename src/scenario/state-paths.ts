// The paths of `ignore_state`: `orders.*.updated_at`.
import { isObject, type Json, type JsonObject } from "../core/json.js";

/** `*` stands for any key or index, and `**` for any number of them. It may also be written as in an expression. */
function stepsOf(pattern: string): string[] {
  const steps = pattern.match(/"[^"]*"|[^.[\]"]+|(?<=\[)(?=\])/g) ?? [];
  return steps.map((step) => (step === "" ? "*" : step.replace(/^"|"$/g, "")));
}

export function withoutPaths(state: JsonObject, patterns: readonly string[]): JsonObject {
  return patterns
    .map(stepsOf)
    .map((steps) => (steps[0] === "state" && !Object.hasOwn(state, "state") ? steps.slice(1) : steps))
    .reduce((rest, steps) => without(rest, steps) as JsonObject, state);
}

function without(value: Json, steps: string[]): Json {
  const [step, ...rest] = steps;
  if (step === undefined || typeof value !== "object" || value === null) return value;
  const deep = step === "**" && rest.length > 0;
  const kept = Object.entries((deep ? without(value, rest) : value) as JsonObject).flatMap(([key, child]) => {
    if (deep) return [[key, without(child, steps)] as const];
    if (key !== step && !step.match(/^\*\*?$/)) return [[key, child] as const];
    return rest.length > 0 ? [[key, without(child, rest)] as const] : [];
  });
  return isObject(value) ? Object.fromEntries(kept) : kept.map(([, child]) => child);
}
