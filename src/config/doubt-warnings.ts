import type { LineCounter } from "yaml";
import { cached } from "../core/collections.js";
import type { Doubt } from "./doubts.js";
import { warnAbout } from "./warnings.js";

const MAX_WARNINGS = 20;
/** Each trial reads the whole document again, so a long one gets few. */
const MIN_TRIALS = 5;
const MAX_TRIED_CHARS = 2_000_000;

/** Decides which of one document's doubts are worth a warning. */
export class DoubtWarnings {
  private readonly answers = new Map<string, boolean>();
  private readonly maxTrials: number;
  private count = 0;

  constructor(
    private readonly file: string,
    private readonly lines: LineCounter,
    chars: number,
  ) {
    this.maxTrials = MIN_TRIALS + MAX_TRIED_CHARS / chars;
  }

  /** `differs` says whether the document, as it is at that moment, is valid and means something else than it did. */
  tell(doubts: Doubt[], differs?: () => boolean): void {
    for (const doubt of doubts) {
      if (this.count > MAX_WARNINGS) return;
      if (differs && !this.matters(doubt, differs)) continue;
      const more = `more may be misread from here on. Put the ${MAX_WARNINGS} above right to see them`;
      const place = this.lines.linePos(doubt.node.range?.[0] ?? 0);
      warnAbout(this.file, place, ++this.count > MAX_WARNINGS ? more : doubt.message);
    }
  }

  /** Tries the other value in its place, once for all the items of a list. One that cannot be tried may matter. */
  private matters({ node, keys, other, isCut }: Doubt, differs: () => boolean): boolean {
    if (other === undefined) return true;
    return cached(this.answers, JSON.stringify([keys, isCut ? other : typeof other]), () => {
      if (this.answers.size >= this.maxTrials) return true;
      const { value } = node;
      node.value = other;
      const answer = differs();
      node.value = value;
      return answer;
    });
  }
}
