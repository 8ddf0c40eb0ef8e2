import { isModelCall, isToolCall, logLacks } from "../call-kinds.js";
import { asOneCall } from "../contract/budget.js";
import type { CallScope } from "../contract/expression.js";
import { OAUTH_TOKEN, writes } from "../contract/schema.js";
import { secretFieldsOf } from "../contract/secret-fields.js";
import { type AnswerSource, SOURCES } from "../contract/source.js";
import { wordingOf } from "../contract/tool.js";
import { keyed } from "../draws.js";
import { asSandboxError, SandboxError, UNANSWERED } from "../errors.js";
import { FAULTS } from "../faults/table.js";
import type { JsonObject } from "../json.js";
import { likeRecorded } from "../masking.js";
import { RecordedModel } from "../model-api/recorded.js";
import { RequestLog } from "../model-api/repeats.js";
import { modelApiOf } from "../model-api/table.js";
import { type FiredFault, hasTrigger } from "../profile/rule.js";
import { type Call, type Change, originOf, type Pin, type Result, succeeded, type TraceHead } from "../trace.js";
import type { CallRequest } from "../wire.js";
import type { Answer, Answerer, Question } from "./answerer.js";
import { Conditions } from "./conditions.js";
import { disturb, replaces, survivors } from "./disturb.js";
import { perform } from "./effects.js";
import type { Occasion } from "./error-shape.js";
import { KeptResults } from "./idempotency.js";
import { inspect, unlessInvalid } from "./inspect.js";
import { Mock } from "./mock.js";
import { refusedCall, screen } from "./screen.js";
import { State, undoing } from "./state.js";
import { Tokens } from "./tokens.js";
import { Triggers } from "./triggers.js";
import { likenessesOf, Twins } from "./twins.js";
import type { Target, World } from "./world.js";

/** A valid call whose faults are planned. */
interface Admitted extends Question {
  tool: Target;
  changes: Change[];
  twin?: Pin;
}

/** A call that waits for an answerer outside the engine. */
export interface Waiting {
  question: Question;
  finish(answer: Answer | SandboxError): Call;
}

/** A call's own id and time. */
export type Stamp = Pick<CallScope, "id" | "now">;

/** What stands in for the drawn faults and the stamp, when a call is put through for the record's sake. */
interface Given {
  faults?: FiredFault[];
  stamp?: Stamp;
}

/** One trace: admit, answer, disturb. Given the same requests it gives the same calls, with no clock and no I/O. */
export class Engine {
  /** Of the last valid call. */
  lastStamp?: Stamp;
  /** Model replies that are given in place of new ones, until a fault has fired. */
  reusable?: RecordedModel;
  private readonly data: State;
  private readonly triggers: Triggers;
  private readonly mock: Mock;
  private tokens?: Tokens;
  private readonly twins?: Twins;
  private readonly recordedModel?: RecordedModel;
  private modelRequests?: RequestLog;
  private readonly conditions = new Conditions();
  private readonly kept = new KeptResults();
  private readonly startedMs: number;
  private ticks = 0;
  /** The state has been through a record, which keeps secrets as digests. */
  private hasDigests = false;
  private lastChanges: Change[] = [];

  constructor(
    readonly world: World,
    private readonly seed: string,
    { pins, started_at = "", trace_id, replay_of }: Partial<TraceHead> = {},
  ) {
    this.startedMs = Date.parse(started_at) || 0;
    this.data = new State(world.startingState, { history: world.sharesState ? [] : undefined, defersCopies: true });
    this.mock = new Mock(seed, world, this.data);
    this.triggers = new Triggers(seed);
    if (!pins) return;
    const [ofModel, ofTools] = [pins.filter(isModelCall), pins.filter((pin) => !isModelCall(pin))];
    this.twins = new Twins(ofTools, (call) => likenessesOf(call, world));
    if (ofModel.length > 0) this.recordedModel = new RecordedModel(ofModel, [trace_id ?? [], replay_of ?? []].flat());
  }

  get state(): JsonObject {
    return this.data.data;
  }

  get copiedBytes(): number {
    return this.data.copiedBytes;
  }

  /** Makes a change that is no call's, if it fits. */
  accept(change: Change): boolean {
    return this.data.accept(change);
  }

  call(request: CallRequest, recorded?: Given): Call | Waiting {
    return asOneCall(() =>
      isModelCall(request) ? this.callModel(request, recorded) : this.callTool(request, recorded),
    );
  }

  /** A call whose secrets are digests cannot be answered again, so its record says what it did. */
  takeAsRecorded(call: Call, faults: FiredFault[]): void {
    const target = call.invalid || call.sandbox_error ? undefined : this.world.targetOf(call);
    if (!target) return;
    const { result, changes, repeat_of } = call;
    this.hasDigests ||= changes.length > 0;
    const admitted = this.admit(call, target, [], this.twins?.take({ ...call, result: undefined }), { faults });
    if (result && target.real && target.contract.renews_token) this.conditions.renew("tool");
    this.record(admitted, result ? { result, changes: changes.filter(({ by }) => !by) } : undefined, repeat_of);
  }

  /** The same for a call that was recorded before its answer. It was valid, which its digests may not be. */
  waitAsRecorded(request: CallRequest, faults: FiredFault[]): Call | Waiting {
    const target = this.world.targetOf(request);
    if (!target?.source) return refusedCall(request, UNANSWERED);
    return this.askOutside(this.admit(request, target, [], this.twins?.take(request), { faults }), target.source, true);
  }

  private callTool(request: CallRequest, recorded?: Given): Call | Waiting {
    const occasion = (): Occasion => this.occasionOf(request, keyed(this.seed, "bad call", request.seq).slice(0, 12));
    const target = screen(request, this.world, this.kept, occasion);
    if ("delivery" in target) return target;
    const changes: Change[] = [];
    return this.orRefuse(request, changes, () => {
      const admitted = this.admit(request, target, changes, this.twins?.take(request), recorded);
      if (isKeptAway(admitted)) return this.record(admitted);
      const repeated = this.kept.find(target.contract, request);
      if (repeated) return this.record(admitted, { result: repeated.result }, repeated.seq);
      if (target.source) return this.askOutside(admitted, target.source, recorded !== undefined);
      return this.record(admitted, this.answererOf(request.tool).answer(admitted));
    });
  }

  /** Nothing is validated, since that is the provider's business. Rules see the whole request, and the record what is new. */
  private callModel(given: CallRequest, recorded?: Given): Call | Waiting {
    this.modelRequests ??= new RequestLog();
    const log = this.modelRequests;
    const request = log.whole(given);
    const { twin, result = this.reusable?.take(request).result, mismatch } = this.recordedModel?.take(request) ?? {};
    const admitted = this.admit(request, this.world.modelTarget(modelApiOf(request)), [], twin, recorded);
    const news = log.add(request);
    const finish = (answer?: Answer | SandboxError): Call => ({
      ...(answer instanceof SandboxError ? withoutAnswer(admitted, answer) : this.record(admitted, answer)),
      ...news,
      ...(twin && { twin_seq: twin.seq }),
      ...(answer && mismatch && { mismatch }),
    });
    if (isKeptAway(admitted)) return finish();
    if (recorded || !result) return { question: { ...admitted, mismatch }, finish };
    return finish({ result: { ...result, model: { ...result.model, took_ms: 0, reused: true } } });
  }

  private admit(request: CallRequest, target: Target, changes: Change[], twin?: Pin, recorded?: Given): Admitted {
    const input = this.hasDigests
      ? likeRecorded(request.arguments, secretFieldsOf(target.contract), this.state)
      : request.arguments;
    const position = this.triggers.place(target, request.arguments);
    const seconds = isToolCall(request) ? this.ticks++ : this.ticks;
    const { id, now } = recorded?.stamp ?? { id: position.digest.slice(0, 12), now: this.world.timeAfter(seconds) };
    const scope = { input, state: this.state, id, now };
    this.lastStamp = { id, now };

    const drawn = this.triggers.draw(target, position, scope, (rule) => !this.twins || !hasTrigger(rule));
    // A log says for itself which calls were refused.
    const ongoing = request.logged ? undefined : this.conditions.refusal(request, target);
    const faults = survivors([...(ongoing ? [ongoing] : []), ...(recorded?.faults ?? twin?.faults ?? drawn)]);

    for (const fired of faults) {
      if (fired.ongoing) continue;
      this.reusable = undefined;
      this.triggers.count(fired);
      this.conditions.begin(fired, request);
      perform(
        FAULTS[fired.fault].meddle?.(fired) ?? [],
        { scope, revision: target.revision, by: fired.rule },
        this.data,
        changes,
      );
    }
    return { request, tool: target, scope, faults, changes, twin };
  }

  private answererOf(tool: string): Answerer<Answer> {
    if (tool !== OAUTH_TOKEN) return this.mock;
    this.tokens ??= new Tokens(this.seed);
    return this.tokens;
  }

  private askOutside(admitted: Admitted, source: AnswerSource, recorded: boolean): Call | Waiting {
    const { request, tool, twin } = admitted;
    // Not when the reply comes, so that the trace does not depend on how replies overtake each other.
    if (tool.real && tool.contract.renews_token) this.conditions.renew("tool");
    const finish = (given: Answer | SandboxError): Call => {
      const answer = given instanceof SandboxError ? given : unlessInvalid(given, tool);
      return answer instanceof SandboxError
        ? { ...withoutAnswer(admitted, answer), changes: admitted.changes, twin_seq: twin?.seq }
        : this.orRefuse(request, answer.changes ?? [], () => asOneCall(() => this.record(admitted, answer)));
    };
    if (!tool.real) return { question: this.withState(admitted), finish };
    if (recorded || !this.twins) return { question: admitted, finish };
    if (twin?.result) return finish({ result: twin.result });
    const cause = `The recording has no reply of ${request.tool} for this call, and a replay never contacts ${SOURCES[source].noun}.`;
    const remedy = `If it is a recorded call in other words, name what it is about under "identity" in the contract.`;
    return finish(new SandboxError("not_recorded", `${cause} ${remedy}`, 502));
  }

  private withState(admitted: Admitted): Question {
    const { request, tool, faults, changes, twin } = admitted;
    const state = { start: this.world.startingState, changes: this.data.history ?? [] };
    const undone = faults.some(({ fault }) => FAULTS[fault].stale) ? undoing(this.latestChanges(changes)) : [];
    const staleState = undone.length > 0 ? { ...state, changes: [...state.changes, ...undone] } : undefined;
    const isSame = twin && wordingOf(tool.contract, twin.arguments) === wordingOf(tool.contract, request.arguments);
    const copy = isSame && new State(this.state);
    const fits = copy && twin.changes?.every((change) => copy.accept(change));
    const recorded = fits && twin.result ? { result: twin.result, changes: twin.changes } : undefined;
    return { ...admitted, state, staleState, recorded };
  }

  private staleResult({ tool, scope, changes }: Admitted, result: Result | null): Result | undefined {
    const stale = originOf(result)?.stale;
    if (result && stale) return { ...result, ...stale };
    if (tool.responses.length === 0 && !tool.contract.collection) return undefined;
    return this.mock.read(tool, { ...scope, state: this.data.before(this.latestChanges(changes)) });
  }

  /** What a stale read does not see: this call's own changes, or else those of the last call that made any. */
  private latestChanges(own: Change[]): Change[] {
    return own.length > 0 ? own : this.lastChanges;
  }

  /** There is no answer where a fault kept the call from the tool. */
  private record(admitted: Admitted, answer?: Answer, repeatOf?: number): Call {
    const { request, tool, changes, twin } = admitted;
    const { contract } = tool;
    const result = answer?.result ?? null;
    for (const change of answer?.changes ?? []) {
      this.data.apply(change);
      changes.push(change);
    }
    const { passed = result, warnings = [] } = result && tool.real ? inspect(result, tool) : {};
    const { id, epochMs } = this.occasionOf(request, admitted.scope.id);
    const truth = { id, epochMs, result: passed, stale: (): Result | undefined => this.staleResult(admitted, result) };
    const { delivery, faults } = disturb(request, tool, truth, admitted.faults);
    // On Node 20, adding fields to a spread copy is several times slower, and this runs for every call.
    const call: Call = Object.assign({}, request, { result, changes, warnings, faults, delivery });
    for (const fired of faults) if (fired.no_effect) this.triggers.count(fired, -1);
    if (changes.length > 0 && !(result && tool.real)) this.lastChanges = changes;
    if (twin) call.twin_seq = twin.seq;
    if (repeatOf) call.repeat_of = repeatOf;
    if (!result || !succeeded(result) || (result.status === 303 && tool.revision < 2)) return call;
    if (!repeatOf && (writes(contract) || (contract.writes === undefined && answer?.changes?.length)))
      call.took_effect = true;
    if (tool.real) return call;
    if (!repeatOf) this.kept.keep(contract, request, result);
    if (contract.renews_token) this.conditions.renew("tool");
    if (request.tool === OAUTH_TOKEN) this.conditions.renew("endpoint");
    return call;
  }

  private occasionOf({ at_ms }: CallRequest, id: string): Occasion {
    return { id, epochMs: this.startedMs + at_ms };
  }

  /** A call that the sandbox cannot answer leaves the state as it found it. */
  private orRefuse<T>(request: CallRequest, changes: Change[], work: () => T): T | Call {
    try {
      return work();
    } catch (error) {
      this.data.undo(changes);
      return refusedCall(request, asSandboxError(error));
    }
  }
}

/** One that may yet get its answer keeps its planned faults, since another sandbox may have to finish it. */
function withoutAnswer({ request, faults }: Admitted, error: SandboxError): Call {
  return { ...refusedCall(request, error), ...(error.code === UNANSWERED.code && { faults }) };
}

/** Or may have been, for all that its log tells. */
function isKeptAway({ request, faults }: Admitted): boolean {
  return logLacks(request, "effect") || faults.some((fired) => fired.phase === "before" && replaces(fired));
}
