import { Composer, type Document, LineCounter, type Node } from "yaml";
import { messageOf, UserError } from "../core/errors.js";
import { isObject, type Json } from "../core/json.js";
import { boundedTokens, requireBounded } from "./bounds.js";
import { DoubtWarnings } from "./doubt-warnings.js";
import { type Doubt, doubtsIn } from "./doubts.js";
import { SchemaValues } from "./schema-values.js";
import { allowTagsInExtensions, isExtension, keepKeySpellings, syntaxErrors } from "./syntax.js";
import { mistakeOf, TextSource } from "./text-source.js";

const MAX_ALIASES = 10_000;

/** Whether a file was written for us, or is an OpenAPI document or tool list that was written for others. */
type Author = "user" | "other";

class YamlSource extends TextSource {
  constructor(
    file: string,
    private readonly document: Document,
    lines: LineCounter,
    private readonly text: string,
    author: Author,
  ) {
    super(file, document.contents ?? undefined, lines);
    if (author === "other") allowTagsInExtensions(document);
    const errors = syntaxErrors(document, text);
    if (errors.length > 0) throw this.errorOf(errors);
    keepKeySpellings(document);
    this.value = this.read();
    this.warnings = new DoubtWarnings(file, lines, text.length);
    const values = new SchemaValues(this.settled);
    if (author === "user") values.inContracts(document.contents, this.value);
    else values.inDefinition(document.contents, this.value, isObject(this.value) ? this.value : {});
    if (values.changed) this.value = this.read();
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

  protected read(): Json {
    try {
      const value = this.document.toJS({ maxAliasCount: MAX_ALIASES }) ?? null;
      requireBounded(value);
      return value;
    } catch (error) {
      throw new UserError(this.problem([], messageOf(error)));
    }
  }

  protected doubtsAt(node: Node | undefined): Doubt[] {
    return doubtsIn(node, this.text, this.settled);
  }
}

/** The documents in a YAML text. Empty ones, such as after a last `---`, are left out. */
export function yamlDocumentsIn(file: string, text: string, author: Author): YamlSource[] {
  const lines = new LineCounter();
  const composer = new Composer({ schema: "core", uniqueKeys: false, merge: true, resolveKnownTags: false });
  // Old Mac line ends, which the parser would read as one line.
  const tokens = boundedTokens(file, text.replace(/\r(?!\n)/g, "\n"), lines);
  return [...composer.compose(tokens)]
    .map((document) => new YamlSource(file, document, lines, text, author))
    .filter(({ value }) => value !== null);
}
