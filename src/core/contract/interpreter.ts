// Our own instance of the JMESPath interpreter: with functions for times, and without the library's surprises.
import {
  type compile,
  TreeInterpreter,
  TYPE_ANY,
  TYPE_ARRAY_NUMBER,
  TYPE_ARRAY_STRING,
  TYPE_NUMBER,
} from "@jmespath-community/jmespath";
import { fieldOf, type Json } from "../json.js";
import { formatTime, parseTime } from "../time.js";

export type Node = ReturnType<typeof compile>;

type Library = typeof TreeInterpreter;

class Interpreter extends (TreeInterpreter.constructor as new () => Library) {
  private variables = new Map<string, Json>();

  override visit(node: Node, value: Json): Json {
    // The library would find `constructor` in every object.
    if (node.type === "Field") return fieldOf(value, node.name) ?? null;
    // It also loses variables inside `&expression`, and an outer one that is false, zero or empty.
    if (node.type === "Variable") {
      if (!this.variables.has(node.name)) throw new Error(`there is no variable $${node.name}`);
      return this.variables.get(node.name) as Json;
    }
    if (node.type !== "LetExpression") return super.visit(node, value) as Json;
    const outer = this.variables;
    const bound = node.bindings.map(({ variable, reference }) => [variable, this.visit(reference, value)] as const);
    this.variables = new Map([...outer, ...bound]);
    try {
      return this.visit(node.expression, value);
    } finally {
      this.variables = outer;
    }
  }
}

export const interpreter: Library = new Interpreter();
const { runtime } = interpreter;

function epoch(time: unknown): number | null {
  const epochMs = typeof time === "string" ? parseTime(time) : undefined;
  return epochMs === undefined ? null : epochMs / 1000;
}

runtime.register("epoch", ([time]) => epoch(time), [{ types: [TYPE_ANY] }]);
runtime.register("iso_time", ([seconds]) => formatTime(Number(seconds) * 1000), [{ types: [TYPE_NUMBER] }]);

// The library's own pair orders text by the machine's locale, which would make a trace depend on where it ran.
function registerBest(name: string, beats: (a: string, b: string) => boolean): void {
  const bestOf = (items: string[]): string | null =>
    items.reduce<string | null>((best, item) => (best === null || beats(item, best) ? item : best), null);
  const signature = [{ types: [TYPE_ARRAY_NUMBER, TYPE_ARRAY_STRING] }];
  runtime.register<string>(name, ([items]) => bestOf(items as string[]), signature, { override: true });
}
registerBest("max", (a, b) => a > b);
registerBest("min", (a, b) => a < b);
