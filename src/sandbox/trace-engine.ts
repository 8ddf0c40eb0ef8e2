import { MAX_TRACE_BYTES, MORE_HEAP } from "../config/heap.js";
import { isModelCall, isToolCall, isUnanswered } from "../core/call-kinds.js";
import { secretFieldsOf } from "../core/contract/secret-fields.js";
import { Engine, type Waiting } from "../core/engine/engine.js";
import type { World } from "../core/engine/world.js";
import { SandboxError } from "../core/errors.js";
import { MAX_CALLS_IN_TRACE } from "../core/limits.js";
import { Secrets } from "../core/masking.js";
import { RecordedModel } from "../core/model-api/recorded.js";
import { pinsOf } from "../core/replay/pins.js";
import { finishAsRecorded, readmit } from "../core/replay/rerun.js";
import type { Call, TraceDocument, TraceHead } from "../core/trace.js";
import type { CallRequest } from "../core/wire.js";
import { maskedCall } from "./masked-call.js";
import { bytesOf, heldBytes } from "./memory.js";
import type { Hold } from "./reply-schedule.js";

/** A call as a surface hands it over. The trace gives it its number and time. */
export type Arrival = Omit<CallRequest, "seq" | "at_ms">;

export const TRACE_FULL = "trace_full";

/** A trace's engine, with all else that follows from the calls so far, whoever took them. It never waits. */
export class TraceEngine {
  hold?: Hold;
  calls = 0;
  /** Recorded calls that have no answer yet, and whose answer this process is not waiting for. */
  unanswered?: Map<number, Waiting>;
  private readonly engine: Engine;
  private readonly startedMs: number;
  private lastAtMs = 0;
  private heldBytes: number;
  /** Those that its calls have held. They are never stored, so a trace that is resumed begins without them. */
  private secrets?: Secrets;

  constructor(
    private readonly head: TraceHead,
    private readonly world: World,
  ) {
    this.engine = new Engine(world, head.seed, head);
    this.startedMs = Date.parse(head.started_at);
    this.heldBytes = bytesOf(head.pins);
  }

  get bytes(): number {
    return this.heldBytes + this.engine.copiedBytes;
  }

  /** Never goes back, even where the machine's clock does, or another replica's is ahead. */
  get elapsedMs(): number {
    return Math.max(this.lastAtMs, Date.now() - this.startedMs);
  }

  /** They are recorded like any answer, so the trace resumes and replays without the earlier one. */
  reuseModelRepliesOf({ trace_id, calls }: TraceDocument): void {
    const pins = pinsOf(calls).filter(isModelCall);
    if (pins.length > 0) this.engine.reusable = new RecordedModel(pins, [trace_id, this.head.trace_id]);
    this.heldBytes += bytesOf(pins);
  }

  /** Gives a new call its place. */
  number(arrival: Arrival): CallRequest {
    if (this.head.closed) throw new SandboxError("trace_closed", `The trace ${this.head.trace_id} is closed.`, 409);
    if (this.calls >= MAX_CALLS_IN_TRACE)
      throw new SandboxError(TRACE_FULL, "This trace has reached the limit of 100,000 calls. Use a new trace id.", 409);
    this.refuseWhenHeavy();
    const request = { seq: this.calls + 1, at_ms: this.elapsedMs, ...arrival };
    if (this.secrets && isModelCall(request)) request.arguments = this.secrets.hide(request.arguments);
    this.count(request);
    return request;
  }

  admit(request: CallRequest): Call | Waiting {
    return this.engine.call(request);
  }

  /** Takes the next call of the record, or the answer to an earlier one. */
  takeRecorded(call: Call): void {
    const isNext = call.seq > this.calls;
    if (isNext) this.refuseWhenHeavy();
    const admitted = isNext ? readmit(this.engine, call) : this.unanswered?.get(call.seq);
    if (!admitted) return;
    if (isNext) this.count(call);
    if ("finish" in admitted) {
      if (isUnanswered(call)) {
        this.leaveUnanswered(call.seq, admitted);
        return;
      }
      this.unanswered?.delete(call.seq);
      finishAsRecorded(admitted, call);
    }
    this.finished(call);
  }

  leaveUnanswered(seq: number, waiting: Waiting): void {
    this.unanswered ??= new Map();
    this.unanswered.set(seq, waiting);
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
    return this.secrets ? maskedCall(call, fields, this.secrets) : call;
  }

  private count(request: CallRequest): void {
    this.calls = request.seq;
    this.lastAtMs = request.at_ms;
    if (this.hold?.active && isToolCall(request) && --this.hold.callsToGo === 0) this.hold.seq = request.seq;
  }

  private refuseWhenHeavy(): void {
    if (this.heldBytes <= MAX_TRACE_BYTES) return;
    const cause = "This trace's state, kept results and model requests have reached the limit of a third of the heap.";
    throw new SandboxError(TRACE_FULL, `${cause} Use a new trace id, or ${MORE_HEAP}.`, 409);
  }
}
