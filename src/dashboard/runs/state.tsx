import type { VNode } from "preact";
import { progressWords, type RunState, unfinishedAs } from "../../views/progress.js";

const TONES = { running: "effect", stopped: "doubt", died: "ours" };

export function StateChip({ state }: { state?: keyof typeof TONES }): VNode | null {
  return state ? <span class={`badge ${TONES[state]}`}>{state}</span> : null;
}

/** Nothing for a run that came to its end. */
export function StateNotice({ subject, run }: { subject: string; run?: RunState }): VNode | null {
  const state = run && unfinishedAs(run);
  return state ? (
    <p class={`notice ${TONES[state]}`}>
      {subject} {progressWords(run)}.
    </p>
  ) : null;
}
