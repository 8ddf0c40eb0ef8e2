import { Composer, type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Node } from "yaml";
import type * as z from "zod";
import { messageOf, UserError } from "../core/errors.js";
import { plainSpelling } from "../core/fields.js";
import { describeIssues, type Path } from "../core/issues.js";
import type { Json } from "../core/json.js";
import { boundedTokens, requireBounded } from "./bounds.js";
import { readText } from "./files.js";
import { type Mistake, syntaxErrors } from "./syntax.js";

const MAX_ALIASES = 10_000;
// Compiling a schema costs zod more than it saves on files that are read once.
const READ_ONCE = { reportInput: true, jitless: true };
const WORDS: Record<string, boolean> = { yes: true, on: true, true: true, no: false, off: false, false: false };

/** One document, which knows where each of its values stands. */
export interface Source {
  readonly file: string;
  readonly value: Json;
  /** The value at `path` as the schema reads it. Throws every mistake in it, each with its place. */
  check<T>(schema: z.ZodType<T>, path?: Path): T;
  /** The place of the value at `path`, or of the nearest thing around it that exists. */
  where(path: Path): string;
  problem(path: Path, message: string): string;
}

export function valueAt(root: Json, path: Path): unknown {
  return path.reduce<unknown>((parent, step) => (parent as Record<PropertyKey, unknown>)[step], root);
}

/** A YAML or JSON document. Its places are `file:line:column`. */
class TextSource implements Source {
  value: Json;
  private readonly retyped = new Set<Node>();

  constructor(
    readonly file: string,
    private readonly document: Document,
    private readonly lines: LineCounter,
    text: string,
  ) {
    const errors = syntaxErrors(document, text);
    if (errors.length > 0) throw this.errorOf(errors);
    this.value = this.read();
  }

  check<T>(schema: z.ZodType<T>, path: Path = []): T {
    for (;;) {
      const { data, error } = schema.safeParse(valueAt(this.value, path), READ_ONCE);
      if (!error) return data;
      if (error.issues.filter((issue) => this.retype(issue, path)).length > 0) {
        this.value = this.read();
        continue;
      }
      const issues = describeIssues(error.issues).map(({ path: inner, message, inKey }) => ({
        offset: this.find([...path, ...inner], inKey).offset,
        message,
      }));
      throw this.errorOf(issues.sort((a, b) => a.offset - b.offset));
    }
  }

  where(path: Path): string {
    return this.position(this.find(path).offset);
  }

  problem(path: Path, message: string): string {
    return `${this.where(path)}: ${message}`;
  }

  private errorOf(mistakes: Mistake[]): UserError {
    return new UserError(mistakes.map(({ offset, message }) => `${this.position(offset)}: ${message}`).join("\n"));
  }

  private position(offset: number): string {
    const { line, col } = this.lines.linePos(offset);
    return `${this.file}:${line}:${col}`;
  }

  private read(): Json {
    try {
      const value = this.document.toJS({ maxAliasCount: MAX_ALIASES }) ?? null;
      requireBounded(value);
      return value;
    } catch (error) {
      throw new UserError(this.problem([], messageOf(error)));
    }
  }

  /** Reads `version: 1.10` as text, `retryable: yes` as true and `ms: "300"` as a number, where just that is wanted. */
  private retype(issue: z.core.$ZodIssue, base: Path): boolean {
    const { node } = this.find([...base, ...issue.path]);
    if (issue.code !== "invalid_type" || !isScalar(node) || node.value === null || this.retyped.has(node)) return false;
    const text = node.source ?? "";
    const readings: Record<string, unknown> = {
      string: text,
      boolean: Object.hasOwn(WORDS, text.toLowerCase()) ? WORDS[text.toLowerCase()] : undefined,
      number: /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined,
    };
    if (readings[issue.expected] === undefined) return false;
    node.value = readings[issue.expected];
    this.retyped.add(node);
    return true;
  }

  private find(path: Path, atKey = false): { node?: Node; offset: number } {
    let node = this.document.contents ?? undefined;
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

/** The documents in a YAML or JSON text. Empty ones, such as after a last `---`, are left out. */
export function parseSources(file: string, text: string): Source[] {
  const lines = new LineCounter();
  const composer = new Composer({ schema: "core", uniqueKeys: false, merge: true, resolveKnownTags: false });
  // Old Mac line ends, which the parser would read as one line.
  const tokens = boundedTokens(file, text.replace(/\r(?!\n)/g, "\n"), lines);
  return [...composer.compose(tokens)]
    .map((document) => new TextSource(file, document, lines, text))
    .filter(({ value }) => value !== null);
}

export function readSources(file: string): Source[] {
  return parseSources(file, readText(file));
}

/** A file that holds one document, or none. */
export function readSource(file: string): Source | undefined {
  const [source, second] = readSources(file);
  if (second) throw new UserError(second.problem([], "this file may hold only one document. Remove the --- above"));
  return source;
}
