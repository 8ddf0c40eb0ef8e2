import picomatch from "picomatch";
import { UserError } from "../core/errors.js";
import { nearest } from "../core/nearest.js";
import { legalLike } from "./names.js";

/** `--only`: which definitions are wanted, by their names, tags and paths. With no globs, all are. */
export class OnlyGlobs {
  private readonly globs: { text: string; matches: (label: string) => boolean; used?: true }[];
  private readonly seen = new Set<string>();

  constructor(globs: string[] = []) {
    this.globs = globs.map((text) => ({ text, matches: picomatch(text, { nocase: true, dot: true }) }));
  }

  wants(name: string | null, ...others: string[]): boolean {
    const labels = [...(name ? [name, legalLike(name)] : []), ...others];
    for (const label of labels) this.seen.add(label);
    const matching = this.globs.filter(({ matches }) => labels.some((label) => matches(label)));
    for (const glob of matching) glob.used = true;
    return this.globs.length === 0 || matching.length > 0;
  }

  /** A glob that matches nothing is a typing mistake, and would leave a tool out unnoticed. */
  requireEachUsed(): void {
    const mistakes = this.globs.flatMap(({ text, used }) => {
      const guess = used ? undefined : nearest(text, [...this.seen]);
      const remedy = guess ? `Did you mean "${guess}"?` : "In a path, * stands for one step and ** for several";
      return used ? [] : `--only "${text}" matches no tool's name, tag or path. ${remedy}`;
    });
    if (mistakes.length > 0) throw new UserError(mistakes.join("\n"));
  }
}
