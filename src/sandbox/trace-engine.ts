import { MAX_TRACE_BYTES, MORE_HEAP } from "../config/heap.js";
import { isModelCall, isToolCall, isUnanswered } from "../core/call-kinds.js";
import { ifBrief } from "../core/contract/budget.js";
import { secretFieldsOf } from "../core/contract/secret-fields.js";
import type { Answer, Question } from "../core/engine/answerer.js";
import { Engine, type Waiting } from "../core/engine/engine.js";
import type { Target, World } from "../core/engine/world.js";
import { asSandboxError, SandboxError, UNANSWERED } from "../core/errors.js";
import { MAX_CALLS_IN_TRACE } from "../core/limits.js";
import { Secrets } from "../core/masking.js";
import { RecordedModel } from "../core/model-api/recorded.js";
import { modelApiOf } from "../core/model-api/table.js";
import { pinsOf } from "../core/replay/pins.js";
import { finishAsRecorded, readmit } from "../core/replay/rerun.js";
import type { Call, TraceDocument, TraceHead } from "../core/trace.js";
import type { CallRequest } from "../core/wire.js";
import type { TraceStore } from "../store/traces.js";
import { maskedCall } from "./masked-call.js";
import { bytesOf, heldBytes } from "./memory.js";
import type { Hold } from "./reply-schedule.js";

/** A call as a surface hands it over. The trace gives it its number and time. */
export type Arrival = Omit<CallRequest, "seq" | "at_ms">;

/** A call that waits for an answerer outside the engine, with its record for the time being. */
export interface Asked {
  question: Question;
  unanswered: Call;
}

/** As far as the request tells. That is all that an answerer with data of its own needs, but for the faults. */
export function questionOf(request: CallRequest, world: World): Question {
  const tool = isModelCall(request) ? world.modelTarget(modelApiOf(request)) : world.targetOf(request);
  return { request, tool: tool as Target, faults: [], scope: { input: request.arguments, state: {}, id: "", now: "" } };
}

export const TRACE_FULL = "trace_full";

export function traceClosed({ trace_id }: TraceHead): SandboxError {
  return new SandboxError("trace_closed", `The trace ${trace_id} is closed.`, 409);
}

/** How long a call's checks may hold the thread that all traces share. */
const BRIEF_MS = 10;
/** To index more than these of a replay's pins takes as long as a long check. */
const BRIEF_PINS_BYTES = 2 ** 19;

/** A trace's engine, with all else that follows from the calls so far, whoever took them. */
export class TraceEngine {
  hold?: Hold;
  calls = 0;
  /** Recorded calls that have no answer yet, and whose answer this process is not waiting for. */
  unanswered?: Map<number, CallRequest>;
  /** The trace whose model replies are given again. */
  modelRepliesFrom?: string;
  private engine?: Engine;
  private waiting?: Map<number, Waiting>;
  private readonly startedMs: number;
  private lastAtMs = 0;
  private heldBytes: number;
  /** Those that its calls have held. They are never stored, so a trace that is resumed begins without them. */
  private secrets?: Secrets;

  constructor(
    private readonly head: TraceHead,
    private readonly world: World,
    private checks: "brief" | "any",
  ) {
    this.startedMs = Date.parse(head.started_at);
    this.heldBytes = bytesOf(head.pins);
    if (checks === "any" || this.heldBytes <= BRIEF_PINS_BYTES) this.engine = new Engine(world, head.seed, head);
  }

  get bytes(): number {
    return this.heldBytes + (this.engine?.copiedBytes ?? 0);
  }

  /** Never goes back, even where the machine's clock does, or another replica's is ahead. */
  get elapsedMs(): number {
    return Math.max(this.lastAtMs, Date.now() - this.startedMs);
  }

  /** They are recorded like any answer, so the trace resumes and replays without the earlier one. */
  reuseModelRepliesOf({ trace_id, calls }: TraceDocument): void {
    const pins = pinsOf(calls).filter(isModelCall);
    if (this.engine && pins.length > 0) this.engine.reusable = new RecordedModel(pins, [trace_id, this.head.trace_id]);
    this.modelRepliesFrom = trace_id;
    this.heldBytes += bytesOf(pins);
  }

  /** Gives a new call its place. */
  number(arrival: Arrival): CallRequest {
    if (this.head.closed) throw traceClosed(this.head);
    if (this.calls >= MAX_CALLS_IN_TRACE)
      throw new SandboxError(TRACE_FULL, "This trace has reached the limit of 100,000 calls. Use a new trace id.", 409);
    this.refuseWhenHeavy();
    const request = { seq: this.calls + 1, at_ms: this.elapsedMs, ...arrival };
    if (this.secrets && isModelCall(request)) request.arguments = this.secrets.hide(request.arguments);
    this.count(request);
    return request;
  }

  /** Gives nothing from the first call on whose checks are too long for this engine. */
  admit(request: CallRequest): Call | Asked | undefined {
    // A live trace has numbered it already, and the engine in its thread has not.
    if (request.seq > this.calls) this.count(request);
    const admitted = this.step((engine) => engine.call(request));
    if (!admitted || !("finish" in admitted)) return admitted;
    this.keepWaiting(request.seq, admitted);
    return { question: admitted.question, unanswered: admitted.finish(UNANSWERED) };
  }

  /** Likewise. The answerer may have acted on the call, so it has a record even where its answer cannot be checked. */
  finish(seq: number, answer: Answer | SandboxError): Call | undefined {
    return this.finishWith(seq, ({ finish }) => {
      try {
        return finish(answer);
      } catch (error) {
        return finish(asSandboxError(error));
      }
    });
  }

  /** Takes the answers that have been recorded for its unanswered calls, and then the calls up to this one. */
  async readRecord(store: TraceStore, lastSeq: number): Promise<void> {
    const ranges = [...(this.unanswered?.keys() ?? [])].map((seq) => [seq - 1, seq]);
    if (lastSeq > this.calls) ranges.push([this.calls, lastSeq]);
    for (const [after, last] of ranges)
      for await (const call of store.calls(this.head.trace_id, after, last)) this.takeRecorded(call);
  }

  leaveUnanswered(request: CallRequest): void {
    this.unanswered ??= new Map();
    if (this.unanswered.has(request.seq)) return;
    this.unanswered.set(request.seq, request);
    this.heldBytes += bytesOf(request.arguments);
  }

  /** Its answer has come. */
  forgetUnanswered(seq: number): void {
    this.heldBytes -= bytesOf(this.unanswered?.get(seq)?.arguments);
    this.unanswered?.delete(seq);
  }

  /** Once the call is in the record, with its answer. */
  finished(call: Call): void {
    this.heldBytes += heldBytes(call, this.world);
    if (this.hold?.seq === call.seq) this.hold.catch(call);
  }

  /** As it is recorded. Older revisions keep their format, which has no digests. */
  masked(call: Call): Call {
    if (isModelCall(call) || this.world.revision < 3) return call;
    const contract = this.world.target(call.tool)?.contract;
    const fields = contract ? secretFieldsOf(contract) : [];
    if (fields.length > 0) this.secrets ??= new Secrets();
    const recorded = this.secrets ? maskedCall(call, fields, this.secrets) : call;
    // The engine now knows what the record does not, so no other could take its place.
    if (recorded.masked) this.checks = "any";
    return recorded;
  }

  private takeRecorded(call: Call): void {
    if (call.seq > this.calls) {
      this.refuseWhenHeavy();
      const admitted = this.step((engine) => readmit(engine, call));
      if (admitted && "finish" in admitted) this.keepWaiting(call.seq, admitted);
      this.count(call);
    } else if (!this.unanswered?.has(call.seq)) return;
    if (isUnanswered(call)) this.leaveUnanswered(call);
    else {
      this.finishWith(call.seq, (waiting) => finishAsRecorded(waiting, call));
      this.finished(call);
    }
  }

  private keepWaiting(seq: number, waiting: Waiting): void {
    this.waiting ??= new Map();
    this.waiting.set(seq, waiting);
  }

  private finishWith(seq: number, finish: (waiting: Waiting) => Call): Call | undefined {
    const waiting = this.waiting?.get(seq);
    this.waiting?.delete(seq);
    this.forgetUnanswered(seq);
    return waiting && this.step(() => finish(waiting));
  }

  /** An engine that was cut off in a call is of no more use. */
  private step<T>(work: (engine: Engine) => T): T | undefined {
    const { engine } = this;
    const done = engine && (this.checks === "any" ? work(engine) : ifBrief(() => work(engine), lateIn(BRIEF_MS)));
    if (done === undefined) [this.engine, this.waiting] = [undefined, undefined];
    return done;
  }

  private count(request: CallRequest): void {
    this.calls = request.seq;
    this.lastAtMs = request.at_ms;
    if (this.hold?.active && isToolCall(request) && --this.hold.callsToGo === 0) this.hold.seq = request.seq;
  }

  private refuseWhenHeavy(): void {
    if (this.heldBytes <= MAX_TRACE_BYTES) return;
    const cause =
      "This trace's state, kept results, model requests and unanswered calls have reached the limit of a third of the heap.";
    throw new SandboxError(TRACE_FULL, `${cause} Use a new trace id, or ${MORE_HEAP}.`, 409);
  }
}

/** The time runs from the first time that it is asked, so a call whose checks are quick never reads the clock. */
function lateIn(ms: number): () => boolean {
  let untilMs: number | undefined;
  return () => {
    untilMs ??= performance.now() + ms;
    return performance.now() > untilMs;
  };
}
