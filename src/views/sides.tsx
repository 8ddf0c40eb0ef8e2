import type { ComponentChildren, VNode } from "preact";
import { abridged, type Stretch } from "./difference.js";
import { LongText } from "./value.js";

interface DifferenceSideProps {
  stretches: Stretch[];
  side: Stretch["in"];
  /** In place of `del` and `ins`, which stand for what a reply lost and gained on its way. */
  tag?: "mark";
}

/** One side of a difference, with marks on what the other lacks. */
export function DifferenceSide({ stretches, side, tag }: DifferenceSideProps): VNode {
  const Mark = tag ?? (side === "truth" ? "del" : "ins");
  const allDiffers = stretches.every((part) => part.in !== "both");
  const shown = (stretch: Stretch): ComponentChildren => {
    if (stretch.in !== side && stretch.in !== "both") return null;
    const text = <LongText text={stretch.text} short={abridged(stretch)} />;
    if (stretch.in === "both" || stretch.isComma) return text;
    return <Mark class={allDiffers || stretch.text.endsWith("\n") ? "lines" : undefined}>{text}</Mark>;
  };
  return <>{stretches.map(shown)}</>;
}

export function hasMarks(stretches: Stretch[], side: Stretch["in"]): boolean {
  return stretches.some((stretch) => stretch.in === side && !stretch.isComma);
}
