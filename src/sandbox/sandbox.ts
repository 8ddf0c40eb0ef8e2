import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { isModelCall } from "../core/call-kinds.js";
import { inOwnNames } from "../core/contract/model-names.js";
import { seedOfTraceId } from "../core/draws.js";
import type { Answerer, Client } from "../core/engine/answerer.js";
import { SandboxError } from "../core/errors.js";
import { pinsOf, withoutModelReplies } from "../core/replay/pins.js";
import { mockedContracts } from "../core/replay/stand-ins.js";
import type { Call, Result, TraceDocument, TraceHead } from "../core/trace.js";
import type { TraceKey } from "../core/trace-keys.js";
import { TRACE_MOVED } from "../store/group-commit.js";
import { setupDigest } from "../store/kept.js";
import { type ClosingRequest, closingOf } from "./closing.js";
import { type Arrival, LiveTrace, type RunningCall } from "./live-trace.js";
import type { EngineThread } from "./long-checks/moved-engine.js";
import { readReplayable } from "./memory.js";
import { Hold, type PendingReply } from "./reply-schedule.js";
import { Resident } from "./resident.js";
import { TRACE_FULL } from "./trace-engine.js";
import { mintId, type NamingOptions, type TraceLabel, TraceNames } from "./trace-names.js";
import { Worlds } from "./worlds.js";

export interface Observer {
  call(traceId: string, call: Call): void;
  /** `refusal` is the code of the `SandboxError`, where the notice is of one. */
  notice(message: string, refusal?: string): void;
}

export interface SandboxOptions extends NamingOptions {
  /** For the tools that the mock does not answer. */
  answerer: Answerer;
  /** Without one, long checks delay the other traces. */
  thread?: EngineThread;
  /** The answerer can reach the agent's model. */
  hasModel?: boolean;
  traceKeys: TraceKey[];
  timeScale: number;
  observer: Observer;
}

export interface Opening extends Partial<Pick<TraceHead, "trace_id" | "seed" | "setup" | "replay_of" | "pins">> {
  /** An API key, or `*` for all calls that name no trace. */
  bind?: string;
  hold_at_call?: number;
  /** The trace whose model replies are given again, up to the first fault. */
  model_replies_from?: string;
}

const MAX_TRIES = 50;
/** How long closing waits for the calls that another replica has with a real service. It may have died. */
const CLOSING_PATIENCE_MS = 5000;
const CLOSING_POLL_MS = 50;

/** The end of a wrapped function that its caller gave up on. Its effect is unknown. */
export function notReturned(): Result {
  return {
    status: 504,
    output: { message: "The function did not return." },
    function: { took_ms: 0, failure: "timeout" },
  };
}

/** Finds, opens and resumes traces, and takes their calls. */
export class Sandbox {
  readonly names: TraceNames;
  private readonly resident = new Resident();
  private readonly worlds: Worlds;
  private readonly refusals = new LRUCache<string, number>({ max: 10_000 });

  constructor(readonly options: SandboxOptions) {
    this.names = new TraceNames(options);
    this.worlds = new Worlds(options.setup);
  }

  get residentTraces(): number {
    return this.resident.size;
  }

  async find(label: TraceLabel): Promise<LiveTrace> {
    const { keys } = label;
    const id = await this.names.idOf(label);
    if (id === undefined) return this.defaultTrace();
    const known = this.resident.get(id);
    const trace = known?.stored ? known : await this.load(id);
    if (keys?.[0] && !trace.stored) trace.head.keys = Object.fromEntries(keys);
    return trace;
  }

  /** As the store has it now. Nothing where it has no such trace. */
  async current(traceId: string): Promise<LiveTrace | undefined> {
    return this.onLatest(await this.find({ traceId }), async (trace) => {
      // Its first call may be with a handler or a long check.
      if (!trace.stored) await trace.entered();
      if (trace.stored) await trace.catchUp.now();
      return trace.stored ? trace : undefined;
    });
  }

  call(trace: LiveTrace, arrival: Arrival, client?: Client): Promise<PendingReply> {
    return this.begin(trace, arrival, client) as Promise<PendingReply>;
  }

  /** The same, where the call may be of a wrapped function. */
  async begin(first: LiveTrace, arrival: Arrival, client?: Client): Promise<PendingReply | RunningCall> {
    const isNamed = arrival.via !== "route" && !isModelCall(arrival);
    let latest = first;
    try {
      return await this.onLatest(first, (trace) => {
        latest = trace;
        return trace.call(isNamed ? inOwnNames(arrival, trace.world.setup.contracts) : arrival, client);
      });
    } catch (error) {
      const { trace_id, closed } = latest.head;
      // Nobody chose this trace, so nobody should be refused because it is full or closed.
      if (first.isDefault && (closed || (error as SandboxError).code === TRACE_FULL)) {
        await this.options.store.openTraces.endDefault(trace_id);
        return this.begin(await this.defaultTrace(), arrival, client);
      }
      this.countRefusal(latest);
      throw error;
    } finally {
      this.resident.weigh(latest);
    }
  }

  /** Records how a wrapped function ended. Gives nothing where that call no longer waits. */
  async finish({ traceId, seq }: RunningCall, resultOf: () => Result): Promise<[PendingReply, LiveTrace] | undefined> {
    const known = await this.find({ traceId });
    const trace = known.engine.unanswered?.has(seq) ? known : await this.current(traceId);
    const pending = await trace?.finish(seq, clientWith(trace, seq, resultOf));
    return trace && pending && [pending, trace];
  }

  /** Calls that an open trace lost here, to a full disk or a limit. Its record cannot say so, and a runner must know. */
  refusalsOf(traceId: string): number {
    return this.refusals.get(traceId) ?? 0;
  }

  countRefusal({ head: { trace_id, closed } }: LiveTrace): void {
    if (!closed) this.refusals.set(trace_id, this.refusalsOf(trace_id) + 1);
  }

  async open({ bind, hold_at_call, model_replies_from, ...given }: Opening): Promise<LiveTrace> {
    const traceId = given.trace_id ?? mintId();
    const earlier = model_replies_from && (await this.replayable(model_replies_from));
    if (model_replies_from && !earlier)
      throw new SandboxError("unknown_trace", `There is no trace ${model_replies_from} to take replies from.`, 404);
    const trace = this.fresh(traceId, given);
    const credential = bind && this.names.credentialOf(bind);
    if (!(await this.options.store.openTraces.open(trace.head, { credential, holdAtCall: hold_at_call }))) {
      const remedy = `Use ${traceId}~2 for a fresh one with its faults.`;
      throw new SandboxError("trace_exists", `The trace ${traceId} exists. ${remedy}`, 409);
    }
    trace.stored = true;
    if (hold_at_call) trace.engine.hold = new Hold(hold_at_call);
    if (earlier) trace.engine.reuseModelRepliesOf(earlier);
    return this.keep(trace);
  }

  replayable(traceId: string): Promise<TraceDocument | undefined> {
    return readReplayable(this.options.store.traces, traceId);
  }

  /** A new trace with the faults of the recorded one pinned. A log lacks the replies that were lost, so its tools are mocked. */
  replay(
    { trace_id, seed, setup, calls }: TraceDocument,
    { live_model, ...opening }: Pick<Opening, "bind" | "hold_at_call"> & { live_model?: boolean },
  ): Promise<LiveTrace> {
    const pins = live_model ? withoutModelReplies(pinsOf(calls)) : pinsOf(calls);
    const isLogged = setup.contracts.some(({ log }) => log);
    const own = isLogged ? { ...setup, contracts: mockedContracts({ setup, calls }) } : setup;
    return this.open({ ...opening, seed, setup: own, replay_of: trace_id, pins });
  }

  /** Whether anyone could answer a request of this trace's to its model. */
  servesModel({ head }: LiveTrace): boolean {
    return this.options.hasModel === true || head.pins?.some(isModelCall) === true;
  }

  async release(trace: LiveTrace): Promise<void> {
    await this.options.store.openTraces.release(trace.head.trace_id);
    trace.engine.hold?.release();
  }

  /** Gives the trace with all its calls. */
  async close(open: LiveTrace, request: ClosingRequest = {}): Promise<LiveTrace> {
    const { store, answerer } = this.options;
    const { trace_id, replay_of, closed } = open.head;
    if (closed && !open.busy) return open;
    await open.stop();
    await store.openTraces.close(trace_id).catch((error) => {
      open.broken = true;
      throw error;
    });
    const trace = (await this.withAllAnswers(trace_id)) ?? open;
    if (closed || !(request.state ?? request.same_state_as ?? replay_of)) return trace;
    const originalId = replay_of && (await store.traces.originalOf(trace.head));
    const [record, original] = [await this.replayable(trace_id), await this.replayable(originalId ?? "")];
    const closing = record && (await closingOf(record, request, { world: trace.world, answerer, original }));
    if (closing?.state !== undefined || closing?.reference) await store.openTraces.addClosing(trace_id, closing);
    return trace;
  }

  async stop(): Promise<void> {
    const { answerer, thread } = this.options;
    await Promise.all([answerer.close?.(), thread?.stop()]);
    await this.names.forget();
  }

  private async defaultTrace(): Promise<LiveTrace> {
    const { seed } = this.options;
    const id = await this.names.defaultId();
    const known = this.resident.get(id);
    return Object.assign(known?.stored ? known : await this.load(id, { seed }), { isDefault: true });
  }

  /** Where the record has moved under the trace, the work is done again on the trace as it is resumed. */
  private async onLatest<T>(first: LiveTrace, work: (trace: LiveTrace) => Promise<T>): Promise<T> {
    const { trace_id, keys, seed } = first.head;
    for (let [trace, tries] = [first, 1]; ; tries++) {
      try {
        return await work(trace);
      } catch (error) {
        if (error !== TRACE_MOVED) throw error;
        if (tries === MAX_TRIES)
          throw new SandboxError(
            "trace_busy",
            "Other sandboxes kept adding to this trace first. Send the call again.",
            503,
          );
      }
      trace = this.resident.get(trace_id) ?? (await this.load(trace_id, first.isDefault ? { seed } : {}));
      if (trace.stored) trace.catchUp.expectOthers();
      else trace.head.keys = keys;
    }
  }

  /** A function that has not returned is given up on. */
  private async withAllAnswers(traceId: string): Promise<LiveTrace | undefined> {
    for (const untilMs = Date.now() + CLOSING_PATIENCE_MS; ; await sleep(CLOSING_POLL_MS)) {
      const trace = await this.current(traceId);
      for (const seq of [...(trace?.engine.unanswered?.keys() ?? [])]) await this.finish({ traceId, seq }, notReturned);
      if (!trace?.engine.unanswered?.size || Date.now() > untilMs) return trace;
    }
  }

  /** One that is not stored is looked for again each time, since another sandbox may have begun it. */
  private load(traceId: string, opening: Opening = {}): Promise<LiveTrace> {
    return this.resident.load(traceId, async () => {
      for (;;) {
        const stored = await this.options.store.traces.head(traceId);
        const known = this.resident.get(traceId);
        if (known && (known.stored || !stored)) return known;
        if (!stored) return this.keep(this.fresh(traceId, opening));
        try {
          return this.keep(await this.resume(stored.head));
        } catch (error) {
          if (error !== TRACE_MOVED) throw error;
        }
      }
    });
  }

  private keep(trace: LiveTrace): LiveTrace {
    return this.resident.add(trace, this.worlds.bytesOf(trace.world));
  }

  private fresh(trace_id: string, { seed, setup = this.options.setup, replay_of = null, pins }: Opening): LiveTrace {
    const world = this.worlds.of(setup);
    const head = {
      trace_id,
      seed: seed ?? seedOfTraceId(trace_id),
      replay_of,
      started_at: new Date().toISOString(),
      time_scale: this.options.timeScale,
      closed: false,
      setup: world.setup,
      pins,
    };
    return new LiveTrace(head, world, this.options);
  }

  private async resume(head: TraceHead): Promise<LiveTrace> {
    const { trace_id, closed, setup } = head;
    const { store, observer } = this.options;
    const isOutdated = !closed && setupDigest(setup) !== setupDigest(this.options.setup);
    if (isOutdated && (await store.openTraces.standing(trace_id))?.released === null) {
      const remedy = `For the files as they are now, use a new id, such as ${seedOfTraceId(trace_id)}~2`;
      observer.notice(`trace ${trace_id} resumes on its stored setup, and the files have changed since. ${remedy}`);
    }
    const world = this.worlds.of(setup);
    const trace = new LiveTrace({ ...head, setup: world.setup }, world, this.options, true);
    await trace.catchUp.now();
    return trace;
  }
}

function clientWith({ engine }: LiveTrace, seq: number, resultOf: () => Result): Client {
  const took_ms = engine.elapsedMs - (engine.unanswered?.get(seq)?.at_ms ?? 0);
  const runFunction = async (): Promise<Result> => {
    const result = resultOf();
    return { ...result, function: { ...result.function, took_ms } };
  };
  return { headers: {}, runFunction };
}
