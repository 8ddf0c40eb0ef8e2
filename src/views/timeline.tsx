import type { VNode } from "preact";
import type { Call, TraceDocument } from "../core/trace.js";
import type { Turn } from "../evidence/evidence.js";
import { axisOf, Ruler } from "./axis.js";
import { type CallProps, CallRow, type Marks } from "./call.js";
import { Answer, Question } from "./turn.js";

export interface WaterfallProps extends Pick<CallProps, "detailsOf"> {
  trace: Pick<TraceDocument, "trace_id" | "time_scale" | "closed"> & { calls: Call[]; turns?: Turn[] };
  /** The evidence refs to mark, such as `call:2`. */
  cited?: ReadonlySet<string>;
  /** The ref that a link led to. */
  sought?: string;
  /** Where these are one page of the calls: whether a turn that came after so many belongs on it. */
  onPage?(callsBefore: number): boolean;
}

export const MAX_CALLS = 200;

export function anchorOf(traceId: string, ref: string): string {
  return `${traceId}-${ref.replace(":", "-")}`;
}

/** Calls and the turns around them, in the order in which they happened. */
export function Waterfall({ trace, cited, sought, onPage = () => true, detailsOf }: WaterfallProps): VNode | null {
  const { trace_id, calls, turns = [], time_scale, closed } = trace;
  const asked = turns.filter(({ calls_at_start }) => onPage(calls_at_start));
  const answered = turns.filter(({ calls_at_end }) => onPage(calls_at_end));
  const moments = [...asked.map(({ started_ms }) => started_ms), ...answered.map(({ ended_ms }) => ended_ms)];
  const axis = axisOf(calls, moments, time_scale);
  const marks = (ref: string): Marks => ({
    anchor: anchorOf(trace_id, ref),
    cited: cited?.has(ref),
    sought: ref === sought,
  });
  // A turn's counts place it among the calls exactly. Times only order the turns between the same two calls.
  const rows = [
    ...calls.map((call) => ({
      place: call.seq - 0.5,
      ms: 0,
      row: (
        <CallRow
          key={call.seq}
          call={call}
          axis={axis}
          isOpen={!closed}
          detailsOf={detailsOf}
          {...marks(`call:${call.seq}`)}
        />
      ),
    })),
    ...asked.map((turn) => ({
      place: turn.calls_at_start,
      ms: turn.started_ms,
      row: <Question key={`question ${turn.turn}`} turn={turn} axis={axis} />,
    })),
    ...answered.map((turn) => ({
      place: turn.calls_at_end,
      ms: turn.ended_ms,
      row: <Answer key={`answer ${turn.turn}`} turn={turn} axis={axis} {...marks(`turn:${turn.turn}`)} />,
    })),
  ].sort((a, b) => a.place - b.place || a.ms - b.ms);
  if (rows.length === 0) return null;
  return (
    <div class="waterfall">
      <Ruler axis={axis} />
      <ol class="timeline">{rows.map(({ row }) => row)}</ol>
    </div>
  );
}

interface TimelineProps extends Pick<WaterfallProps, "trace" | "cited"> {
  /** Of all its calls, where `trace` holds only some. */
  count?: number;
}

/** A whole trace on a page that cannot fetch more: its first calls, and those that are evidence. */
export function Timeline({ trace, cited, count = trace.calls.length }: TimelineProps): VNode {
  const { trace_id, calls } = trace;
  const shown = calls
    .filter(({ seq }, index) => index < MAX_CALLS || cited?.has(`call:${seq}`))
    .slice(0, 2 * MAX_CALLS);
  return (
    <>
      <Waterfall trace={{ ...trace, calls: shown }} cited={cited} />
      {count === 0 && <p class="muted">No tool was called.</p>}
      {count > shown.length && (
        <p class="muted">
          {count - shown.length} more calls are left out. See them all with <code>toolquake show {trace_id}</code>
        </p>
      )}
    </>
  );
}
