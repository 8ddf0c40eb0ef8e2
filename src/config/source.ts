import {
  Composer,
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Scalar,
} from "yaml";
import type * as z from "zod";
import { messageOf, UserError } from "../core/errors.js";
import { plainSpelling } from "../core/fields.js";
import { describeIssues, type Path } from "../core/issues.js";
import { isObject, type Json, sameJson, tryParse, valueAt } from "../core/json.js";
import { boundedTokens, requireBounded } from "./bounds.js";
import { DoubtWarnings } from "./doubt-warnings.js";
import { type Doubt, doubtsIn } from "./doubts.js";
import { readText } from "./files.js";
import { readAs, typesWanted } from "./scalars.js";
import { SchemaValues } from "./schema-values.js";
import { allowTagsInExtensions, isExtension, keepKeySpellings, type Mistake, syntaxErrors } from "./syntax.js";

const MAX_ALIASES = 10_000;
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

/** Whether a file was written for us, or is an OpenAPI document or tool list that was written for others. */
type Author = "user" | "other";

/** A YAML or JSON document. Its places are `file:line:column`. */
class TextSource implements Source {
  value: Json;
  private readonly retyped = new Set<Scalar>();
  /** The scalars whose type is known from their place. */
  private readonly settled = new Set<Scalar>();
  /** None for JSON, which has one reading. */
  private readonly warnings?: DoubtWarnings;

  constructor(
    readonly file: string,
    private readonly document: Document,
    private readonly lines: LineCounter,
    private readonly text: string,
    author: Author,
  ) {
    if (author === "other") allowTagsInExtensions(document);
    const errors = syntaxErrors(document, text);
    if (errors.length > 0) throw this.errorOf(errors);
    keepKeySpellings(document);
    this.value = this.read();
    if (isCollection(document.contents) && document.contents.flow && tryParse(text) !== undefined) return;
    this.warnings = new DoubtWarnings(file, lines, text.length);
    const values = new SchemaValues(this.settled);
    if (author === "user") values.inContracts(document.contents, this.value);
    else values.inDefinition(document.contents, this.value, isObject(this.value) ? this.value : {});
    if (values.changed) this.value = this.read();
  }

  check<T>(schema: z.ZodType<T>, path: Path = []): T {
    const { data, issues } = this.parse(schema, path);
    const doubts = doubtsIn(this.find(path).node, this.text, this.settled);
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

  /** For a document that no schema of ours describes. Only a number that JSON cannot have is refused. */
  unchecked(): Json {
    const doubts = doubtsIn(this.document.contents, this.text, this.settled).filter(
      ({ keys }) => !keys.some(isExtension),
    );
    const endless = doubts.filter(({ isMistake, node }) => isMistake && !Number.isFinite(node.value));
    if (endless.length > 0) throw this.errorOf(endless.map(mistakeOf));
    this.warnings?.tell(doubts);
    return this.value;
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

  private errorOf(mistakes: Mistake[]): UserError {
    mistakes.sort((a, b) => a.offset - b.offset);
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
    if (!isScalar(node) || this.retyped.has(node)) return false;
    const [reading] = typesWanted(issue).flatMap((type) => readAs(type, node) ?? []);
    if (reading === undefined) return false;
    node.value = reading;
    this.retyped.add(node);
    this.settled.add(node);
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

function mistakeOf({ node, message }: Doubt): Mistake {
  return { offset: node.range?.[0] ?? 0, message };
}

/** The documents in a YAML or JSON text. Empty ones, such as after a last `---`, are left out. */
function documentsIn(file: string, text: string, author: Author): TextSource[] {
  const lines = new LineCounter();
  const composer = new Composer({ schema: "core", uniqueKeys: false, merge: true, resolveKnownTags: false });
  // Old Mac line ends, which the parser would read as one line.
  const tokens = boundedTokens(file, text.replace(/\r(?!\n)/g, "\n"), lines);
  return [...composer.compose(tokens)]
    .map((document) => new TextSource(file, document, lines, text, author))
    .filter(({ value }) => value !== null);
}

export function parseSources(file: string, text: string): Source[] {
  return documentsIn(file, text, "user");
}

/** The values of an OpenAPI document or a tool list. */
export function parseDefinitions(file: string, text: string): Json[] {
  return documentsIn(file, text, "other").map((source) => source.unchecked());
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
