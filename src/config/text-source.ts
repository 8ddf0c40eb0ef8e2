import { isMap, isNode, isScalar, isSeq, type LineCounter, type Node, type Scalar } from "yaml";
import type * as z from "zod";
import { UserError } from "../core/errors.js";
import { plainSpelling } from "../core/fields.js";
import { describeIssues, type Path } from "../core/issues.js";
import { type Json, sameJson, valueAt } from "../core/json.js";
import type { DoubtWarnings } from "./doubt-warnings.js";
import type { Doubt } from "./doubts.js";
import { readAs, typesWanted } from "./scalars.js";
import type { Mistake } from "./syntax.js";

// Compiling a schema costs zod more than it saves on files that are read once.
const READ_ONCE = { reportInput: true, jitless: true };

/** One document, which knows where each of its values stands. */
export interface Source {
  readonly file: string;
  readonly value: Json;
  /** The value at `path` as the schema reads it. Throws every mistake in it, and warns of what may be misread. */
  check<T>(schema: z.ZodType<T>, path?: Path): T;
  /** The same for a schema of only some keys. What may be misread is left to the `check` that follows. */
  peek<T>(schema: z.ZodType<T>, path?: Path): T;
  /** The place of the value at `path`, or of the nearest thing around it that exists. */
  where(path: Path): string;
  problem(path: Path, message: string): string;
}

/** A YAML or JSON document. Its places are `file:line:column`. */
export abstract class TextSource implements Source {
  value: Json = null;
  protected readonly retyped = new Set<Scalar>();
  /** The scalars whose type is known from their place. */
  protected readonly settled = new Set<Scalar>();
  /** None for JSON, which has one reading. */
  protected warnings?: DoubtWarnings;

  constructor(
    readonly file: string,
    private readonly root: Node | undefined,
    private readonly lines: LineCounter,
  ) {}

  /** The value, as the nodes have it now. */
  protected abstract read(): Json;

  protected abstract doubtsAt(node: Node | undefined): Doubt[];

  check<T>(schema: z.ZodType<T>, path: Path = []): T {
    const { data, issues } = this.parse(schema, path);
    const doubts = this.doubtsAt(this.find(path).node);
    const lost = doubts.filter(({ isMistake }) => isMistake).map(mistakeOf);
    const offsets = new Set(lost.map(({ offset }) => offset));
    const mistakes = [...lost, ...issues.filter(({ offset }) => !offsets.has(offset))];
    if (mistakes.length === 0) {
      this.warnings?.tell(doubts, () => {
        const other = schema.safeParse(valueAt(this.read(), path), READ_ONCE);
        return other.success && !sameJson(other.data, data);
      });
      return data;
    }
    // A key that a comma made, or a value that a comment took, explains the mistake on its line.
    const lineOf = ({ offset }: Mistake): number => this.lines.linePos(offset).line;
    const wrong = new Set(issues.map(lineOf));
    this.warnings?.tell(doubts.filter((doubt) => doubt.isCut && wrong.has(lineOf(mistakeOf(doubt)))));
    throw this.errorOf(mistakes);
  }

  peek<T>(schema: z.ZodType<T>, path: Path = []): T {
    const { data, issues } = this.parse(schema, path);
    if (issues.length > 0) throw this.errorOf(issues);
    return data;
  }

  where(path: Path): string {
    return this.position(this.find(path).offset);
  }

  problem(path: Path, message: string): string {
    return `${this.where(path)}: ${message}`;
  }

  private parse<T>(schema: z.ZodType<T>, path: Path): { data: T; issues: Mistake[] } {
    for (;;) {
      const { data, error } = schema.safeParse(valueAt(this.value, path), READ_ONCE);
      if (!error) return { data, issues: [] };
      if (error.issues.filter((issue) => this.retype(issue, path)).length > 0) {
        this.value = this.read();
        continue;
      }
      const issues = describeIssues(error.issues).map(({ path: inner, message, inKey }) => ({
        offset: this.find([...path, ...inner], inKey).offset,
        message,
      }));
      return { data: data as T, issues };
    }
  }

  protected errorOf(mistakes: Mistake[]): UserError {
    mistakes.sort((a, b) => a.offset - b.offset);
    return new UserError(mistakes.map(({ offset, message }) => `${this.position(offset)}: ${message}`).join("\n"));
  }

  private position(offset: number): string {
    const { line, col } = this.lines.linePos(offset);
    return `${this.file}:${line}:${col}`;
  }

  /** Reads `version: 1.10` as text, `retryable: yes` as true and `ms: "300"` as a number, where just that is wanted. */
  private retype(issue: z.core.$ZodIssue, base: Path): boolean {
    const { node } = this.find([...base, ...issue.path]);
    if (!isScalar(node) || this.retyped.has(node)) return false;
    const [reading] = typesWanted(issue).flatMap((type) => readAs(type, node) ?? []);
    if (reading === undefined) return false;
    node.value = reading;
    this.retyped.add(node);
    this.settled.add(node);
    return true;
  }

  private find(path: Path, atKey = false): { node?: Node; offset: number } {
    let node = this.root;
    let offset = node?.range?.[0] ?? 0;
    for (const step of path) {
      if (isScalar(node) && step === 0) continue; // One item that stands for a list.
      const pairs = isMap(node) ? node.items : [];
      const pair =
        pairs.find(({ key }) => String(key) === String(step)) ??
        pairs.find(({ key }) => plainSpelling(String(key)) === step);
      if (isMap(node) && !pair && step === 0) continue;
      const child = isSeq(node) ? node.items[Number(step)] : pair?.value;
      if (!isNode(child)) return { offset };
      node = child;
      const shown = pair && isNode(pair.key) && (atKey || !isScalar(child) || child.value === null) ? pair.key : child;
      offset = shown.range?.[0] ?? offset;
    }
    return { node, offset };
  }
}

export function mistakeOf({ node, message }: Doubt): Mistake {
  return { offset: node.range?.[0] ?? 0, message };
}
