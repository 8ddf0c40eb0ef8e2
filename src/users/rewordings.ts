import { keyed, type Random, stream } from "../core/draws.js";
import type { InputVariant } from "../core/profile/profile.js";
import { dropCourtesy, dropSubject, mixFormat } from "./phrasing.js";
import { addTypos } from "./typos.js";

const MAX_REWORDINGS = 3;

export interface Rewording {
  /** Names the attempt that uses it. */
  variant: "mixed_format" | "no_courtesy" | "no_subject" | "typos";
  input: string;
}

const WAYS: { kind: InputVariant; variant: Rewording["variant"]; reword(text: string, random: Random): string }[] = [
  { kind: "mixed_format", variant: "mixed_format", reword: mixFormat },
  { kind: "colloquial", variant: "typos", reword: addTypos },
  { kind: "colloquial", variant: "no_subject", reword: dropSubject },
  { kind: "colloquial", variant: "no_courtesy", reword: dropCourtesy },
];

/**
 * Up to three other ways to say it, each an attempt beside the original. Which there are depends on the text alone,
 * so that every repeat has the same; the attempt's seed picks their details.
 */
export function rewordings(input: string, kinds: readonly InputVariant[], seed: string): Rewording[] {
  const made = WAYS.filter(({ kind }) => kinds.includes(kind)).map(({ variant, reword }) => ({
    variant,
    input: reword(input, stream(keyed("rewording", seed, variant))),
  }));
  const texts = [input, ...made.map((rewording) => rewording.input)];
  return made.filter((rewording, index) => texts.indexOf(rewording.input) === index + 1).slice(0, MAX_REWORDINGS);
}
