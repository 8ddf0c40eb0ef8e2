import { sum } from "../../core/collections.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import type { Usage } from "../../evidence/evidence.js";
import { BadReply, OVER_LIMIT, type Reported, type TurnReply } from "./agent.js";

const NO_MESSAGE = { text: "", bytes: 0, visible: false, endsInWord: false, gap: "" };

/** What a stream has said so far. Each step, which is one call of a model, has a message and a usage of its own. */
export class Transcript {
  /** Its `usage` is of the whole turn, and so goes before the sum of the steps. */
  reported: Reported = {};
  private firstVisible?: string;
  private firstComplete?: string;
  private latest?: string;
  private open = { ...NO_MESSAGE };
  private usage: { ended: Usage; open: Usage } = { ended: {}, open: {} };

  get hasText(): boolean {
    return this.open.visible;
  }

  add(piece: string): void {
    const { open } = this;
    open.text += open.endsInWord && /^\S/.test(piece) ? open.gap + piece : piece;
    open.bytes += Buffer.byteLength(piece);
    if (open.bytes > MAX_BODY_BYTES) throw new BadReply(OVER_LIMIT);
    open.gap = "";
    open.endsInWord = /\S/.test(piece.slice(-1));
    open.visible ||= /\S/.test(piece);
    if (open.visible) this.firstVisible ??= open.text;
    // A blank step does not take the place of an answer.
    if (open.visible || !this.latest) this.latest = open.text;
  }

  /** The next piece begins a new part of this message. The gap keeps its first word from joining the last. */
  part(gap: string): void {
    this.open.gap = gap;
  }

  /** A whole message, in place of the open one. */
  replace(text: string): void {
    this.open.visible = false;
    this.endMessage();
    if (text.trim()) this.firstVisible ??= text;
    this.firstComplete ??= text;
    this.latest = text;
  }

  endMessage(): void {
    if (this.open.visible) this.firstComplete ??= this.open.text;
    this.open = { ...NO_MESSAGE };
  }

  /** Counts of the open step. They replace its earlier ones, since many servers send a running count. */
  count({ input_tokens, output_tokens }: Usage = {}): void {
    const { open } = this.usage;
    open.input_tokens = input_tokens ?? open.input_tokens;
    open.output_tokens = output_tokens ?? open.output_tokens;
  }

  endStep(): void {
    this.endMessage();
    this.usage = { ended: totalOf([this.usage.ended, this.usage.open]), open: {} };
  }

  reply(): TurnReply {
    this.endStep();
    const final = this.latest;
    if (final === undefined) throw new BadReply('the stream ended with no "delta" or "output" in any event');
    const answer = { first_visible: this.firstVisible ?? final, first_complete: this.firstComplete ?? final, final };
    const usage = this.usage.ended;
    return { answer, ...((usage.input_tokens ?? usage.output_tokens) !== undefined && { usage }), ...this.reported };
  }
}

/** A count that none of them has stays unknown. */
export function totalOf(usages: (Usage | undefined)[]): Usage {
  const total = (name: keyof Usage): number | undefined => {
    const counts = usages.flatMap((usage) => usage?.[name] ?? []);
    return counts.length > 0 ? sum(counts) : undefined;
  };
  return { input_tokens: total("input_tokens"), output_tokens: total("output_tokens") };
}
