// A schema's `pattern`, with JavaScript's meaning, but in steps that count against the check that is running.
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { LRUCache } from "lru-cache";
import { cached } from "../../collections.js";
import { orUndefined } from "../../errors.js";
import { type Checked, withinBudget } from "../budget.js";
import { Automaton, TOO_MANY_WAYS } from "./automaton.js";
import { Backtracker } from "./backtracker.js";
import { sizeOf } from "./graph.js";

const MAX_VERTICES = 5000;

export class Matcher {
  private pattern?: AST.Pattern;
  private automaton?: Automaton;
  private backtracker?: Backtracker;

  constructor(private readonly native: RegExp) {}

  test(text: string): boolean {
    this.pattern ??= this.prepare();
    try {
      if (this.automaton) return this.automaton.scan(text);
    } catch (error) {
      if (error !== TOO_MANY_WAYS) throw error;
    }
    this.backtracker ??= new Backtracker(this.pattern, this.native.unicode);
    return this.backtracker.scan(text);
  }

  /** Ajv keeps one matcher for each such text. */
  toString(): string {
    return String(this.native);
  }

  private prepare(): AST.Pattern {
    const { pattern } = new RegExpParser().parseLiteral(String(this.native));
    if (sizeOf(pattern) <= MAX_VERTICES)
      this.automaton = orUndefined(() => new Automaton(pattern.alternatives, this.native.unicode));
    return pattern;
  }
}

/** Many real patterns, such as `[\w\_]`, are legal only without the `u` flag. */
export function lenientRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

const matchers = new LRUCache<string, Matcher>({ max: 200 });

/** A check of its own. */
export function matchesPattern(pattern: string, text: string): boolean {
  const matcher = cached(matchers, pattern, () => new Matcher(lenientRegExp(pattern)));
  const check: Checked = { subject: `Matching the pattern ${pattern}`, remedy: "Make it simpler.", passes: 3 };
  return withinBudget(check, text, () => matcher.test(text));
}
