// The YAML parser takes seconds and a hundred megabytes for each megabyte, so JSON has a way of its own.
// `JSON.parse` gives the value, and nodes are made only along the paths that someone asks about.
import { LineCounter, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";
import type { Path } from "../core/issues.js";
import { type Json, type JsonObject, tryParse, valueAt } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { TOO_DEEP } from "./bounds.js";
import { type Doubt, numberMistake } from "./doubts.js";
import { isCollectionAt, walk } from "./json-places.js";
import { type Mistake, repeatedKey } from "./syntax.js";
import { type Source, TextSource } from "./text-source.js";

const LONG_OR_HUGE = /^-?\d{16}|^-?[\d.]+e/i;
const paths = new WeakMap<Node, Path>();

const startOf = ({ range }: Node): number => range?.[0] ?? 0;

function scalarAt(text: string, at: number): Scalar {
  const end = walk(text, at);
  const written = text.slice(at, end);
  const value = JSON.parse(written);
  const source = typeof value === "string" ? value : written;
  return Object.assign(new Scalar(value), { source, range: [at, end, end] });
}

/** A collection finds its items when they are first asked for. */
function nodeAt(text: string, at: number, end: number, path: Path): Node {
  if (!isCollectionAt(text, at)) {
    const scalar = scalarAt(text, at);
    paths.set(scalar, path);
    return scalar;
  }
  let items: unknown[] | undefined;
  const findItems = (): unknown[] => {
    const found: unknown[] = [];
    walk(text, at, (child) => {
      const childEnd = walk(text, child.at);
      const node = nodeAt(text, child.at, childEnd, [...path, child.key]);
      found.push(text[at] === "{" ? new Pair(scalarAt(text, child.keyAt), node) : node);
      return childEnd;
    });
    return found;
  };
  const collection = Object.assign(text[at] === "{" ? new YAMLMap() : new YAMLSeq(), { range: [at, end, end] });
  return Object.defineProperty(collection, "items", { get: () => (items ??= findItems()) });
}

function linesOf(text: string): LineCounter {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index, 0: end } of text.matchAll(/\r\n?|\n/g)) lines.addNewLine(index + end.length);
  return lines;
}

class JsonSource extends TextSource {
  private readonly doubts: Doubt[] = [];

  constructor(
    file: string,
    private readonly text: string,
    value: Json,
  ) {
    const start = text.search(/\S/);
    super(file, nodeAt(text, start, text.length, []), linesOf(text));
    this.value = value;
    const repeated: Mistake[] = [];
    this.inspect(start, "", 0, repeated);
    if (repeated.length > 0) throw this.errorOf(repeated);
  }

  protected read(): Json {
    const value = JSON.parse(this.text);
    for (const node of this.retyped) {
      const path = paths.get(node) as Path;
      (valueAt(value, path.slice(0, -1)) as JsonObject)[String(path.at(-1))] = node.value as Json;
    }
    return value;
  }

  protected doubtsAt(node: Node | undefined): Doubt[] {
    if (this.doubts.length === 0) return [];
    const [start = 0, end = 0] = node?.range ?? [];
    const mended = [...this.settled].filter(({ value }) => typeof value !== "number" || Number.isFinite(value));
    const mendedAt = new Set(mended.map(startOf));
    return this.doubts.filter(
      ({ node }) => startOf(node) >= start && startOf(node) < end && !mendedAt.has(startOf(node)),
    );
  }

  /** Finds what `JSON.parse` lets pass, and gives where the value ends. `name` is the nearest key. */
  private inspect(at: number, name: string, depth: number, repeated: Mistake[]): number {
    const { text } = this;
    if (!isCollectionAt(text, at)) {
      const end = walk(text, at);
      const doubt =
        text[at] !== '"' && LONG_OR_HUGE.test(text.slice(at, end)) && numberMistake(scalarAt(text, at), name);
      if (doubt) this.doubts.push(doubt);
      return end;
    }
    if (depth === MAX_JSON_DEPTH) throw this.errorOf([{ offset: at, message: TOO_DEEP }]);
    const seen = new Set<string>();
    return walk(text, at, ({ key, keyAt, at: inner }) => {
      if (typeof key === "number") return this.inspect(inner, name, depth + 1, repeated);
      if (seen.size === seen.add(key).size) repeated.push({ offset: keyAt, message: repeatedKey(key) });
      return this.inspect(inner, key, depth + 1, repeated);
    });
  }
}

/** Nothing where the text is not one JSON object or list. */
export function jsonSource(file: string, text: string): Source | undefined {
  const value = /^\s*[[{]/.test(text) ? tryParse(text) : undefined;
  return value === undefined ? undefined : new JsonSource(file, text, value);
}
