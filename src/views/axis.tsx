import type { VNode } from "preact";
import type { Call } from "../core/trace.js";
import { duration, endOf } from "./figures.js";

/** What a waterfall spans, and what its planned waits were multiplied by. */
export interface Axis {
  fromMs: number;
  toMs: number;
  timeScale: number;
}

export function axisOf(calls: Call[], moments: number[], timeScale: number): Axis {
  const fromMs = (calls[0]?.seq ?? 1) === 1 ? 0 : Math.min(...calls.map(({ at_ms }) => at_ms), ...moments);
  return { fromMs, toMs: Math.max(fromMs + 1, ...calls.map((call) => endOf(call, timeScale)), ...moments), timeScale };
}

type TrackProps = { axis: Axis; fromMs: number; toMs?: number; look: string };

/** One row's mark on the axis. */
export function Track({ axis, fromMs, toMs = fromMs, look }: TrackProps): VNode {
  const share = (ms: number): string => `${((ms / (axis.toMs - axis.fromMs)) * 100).toFixed(1)}%`;
  return (
    <span class="track" aria-hidden="true">
      <i class={look} style={{ left: share(fromMs - axis.fromMs), width: share(toMs - fromMs) }} />
    </span>
  );
}

export function Ruler({ axis: { fromMs, toMs } }: { axis: Axis }): VNode {
  return (
    <div class="ruler" aria-hidden="true">
      <span>Call</span>
      <span />
      <span class="ticks">
        <span>{duration(fromMs)}</span>
        {[0.5, 1].map((part) => (
          <span key={part}>{(fromMs > 0 ? "+" : "") + duration(part * (toMs - fromMs))}</span>
        ))}
      </span>
      <span class="when">At</span>
    </div>
  );
}
