import type { Effect } from "../contract/effect.js";
import type { CallScope } from "../contract/expression.js";
import { BUILT_IN_TOOLS, OAUTH_TOKEN, writes } from "../contract/schema.js";
import { messageOf, SandboxError } from "../errors.js";
import { FAULTS } from "../faults/table.js";
import type { JsonObject } from "../json.js";
import { type FiredFault, hasTrigger } from "../profile/rule.js";
import { type Call, type Change, type Pin, type Result, succeeded } from "../trace.js";
import type { CallRequest } from "../wire.js";
import { Conditions } from "./conditions.js";
import { disturb, replaces, survivors } from "./disturb.js";
import { changesOf } from "./effects.js";
import { KeptResults } from "./idempotency.js";
import { inspectUpstream } from "./inspect.js";
import { mockAnswer } from "./mock.js";
import { refusedCall, screen } from "./screen.js";
import { State } from "./state.js";
import { Tokens } from "./tokens.js";
import { Triggers } from "./triggers.js";
import { Twins } from "./twins.js";
import type { Target, World } from "./world.js";

/** A valid call whose faults are planned. */
interface Admitted {
  request: CallRequest;
  target: Target;
  scope: CallScope;
  faults: FiredFault[];
  changes: Change[];
  twin?: Pin;
}

/** A call that waits for a real service. */
export interface Forwarded {
  target: Target;
  finish(answer: Result | SandboxError): Call;
}

/** One trace: admit, answer, disturb. Given the same requests it gives the same calls, with no clock and no I/O. */
export class Engine {
  private readonly data: State;
  private readonly triggers: Triggers;
  private tokens?: Tokens;
  private readonly twins?: Twins;
  private readonly conditions = new Conditions();
  private readonly kept = new KeptResults();
  private ticks = 0;
  private lastChanges: Change[] = [];

  constructor(
    readonly world: World,
    private readonly seed: string,
    pins?: Pin[],
  ) {
    this.data = new State(world.startingState);
    this.triggers = new Triggers(seed);
    this.twins = pins && new Twins(pins, world);
  }

  get state(): JsonObject {
    return this.data.data;
  }

  /** `recorded` stands in for the drawn faults, when a stored call is put through again. */
  call(request: CallRequest, recorded?: FiredFault[]): Call | Forwarded {
    const target = screen(request, this.world, this.kept);
    if ("delivery" in target) return target;
    const changes: Change[] = [];
    return this.orRefuse(request, changes, () => {
      const admitted = this.admit(request, target, changes, recorded);
      if (admitted.faults.some((fired) => fired.phase === "before" && replaces(fired)))
        return this.record(admitted, null);
      if (target.contract.upstream) return this.forward(admitted);
      const repeated = this.kept.find(target.contract, request);
      return this.record(admitted, repeated?.result ?? this.answer(admitted), repeated?.seq);
    });
  }

  private admit(request: CallRequest, target: Target, changes: Change[], recorded?: FiredFault[]): Admitted {
    const { tool, arguments: input } = request;
    const position = this.triggers.place(target, input);
    const seconds = BUILT_IN_TOOLS.includes(tool) ? this.ticks : this.ticks++;
    const scope = { input, state: this.state, id: position.digest.slice(0, 12), now: this.world.timeAfter(seconds) };

    const twin = this.twins?.take(request);
    const drawn = this.triggers.draw(target, position, scope, (rule) => !this.twins || !hasTrigger(rule));
    const ongoing = this.conditions.refusal(request, target);
    const faults = survivors([...(ongoing ? [ongoing] : []), ...(recorded ?? twin?.faults ?? drawn)]);

    const admitted = { request, target, scope, faults, changes, twin };
    for (const fired of faults) {
      if (fired.ongoing) continue;
      this.triggers.count(fired);
      this.conditions.begin(fired, request);
      this.perform(admitted, FAULTS[fired.fault].meddle?.(fired) ?? [], fired.rule);
    }
    return admitted;
  }

  private answer(admitted: Admitted): Result {
    const { request, target, scope } = admitted;
    if (request.tool === OAUTH_TOKEN) {
      this.tokens ??= new Tokens(this.seed);
      return this.tokens.grant(request.arguments);
    }
    const perform = (effects: Effect[]): void => this.perform(admitted, effects);
    return mockAnswer(target, scope, { seed: this.seed, clockMs: this.world.clockMs, perform });
  }

  private staleAnswer({ target, scope, changes }: Admitted): Result | undefined {
    if (target.responses.length === 0) return undefined;
    const state = this.data.before(changes.length > 0 ? changes : this.lastChanges);
    return mockAnswer(target, { ...scope, state }, { seed: this.seed, clockMs: this.world.clockMs, perform() {} });
  }

  private forward(admitted: Admitted): Call | Forwarded {
    const { request, target, twin } = admitted;
    // Not when the reply comes, so that the trace does not depend on how replies overtake each other.
    if (target.contract.renews_token) this.conditions.renew("tool");
    const finish = (answer: Result | SandboxError): Call =>
      answer instanceof SandboxError
        ? { ...refusedCall(request, answer), changes: admitted.changes, twin_seq: twin?.seq }
        : this.orRefuse(request, [], () => this.record(admitted, answer));
    if (!this.twins) return { target, finish };
    const detail = `The recording has no reply of ${request.tool} for this call, and a replay never contacts an upstream.`;
    return finish(twin?.result ?? new SandboxError("not_recorded", detail, 502));
  }

  private record(admitted: Admitted, result: Result | null, repeatOf?: number): Call {
    const { request, target, changes, twin } = admitted;
    const { contract } = target;
    const { passed = result, warnings = [] } = result?.upstream ? inspectUpstream(result, target) : {};
    const truth = { result: passed, stale: (): Result | undefined => this.staleAnswer(admitted) };
    const { delivery, faults } = disturb(request, target, truth, admitted.faults);
    // On Node 20, adding fields to a spread copy is several times slower, and this runs for every call.
    const call: Call = Object.assign({}, request, { result, changes, warnings, faults, delivery });

    for (const fired of faults) if (fired.no_effect) this.triggers.count(fired, -1);
    if (changes.length > 0 && !result?.upstream) this.lastChanges = changes;
    if (twin) call.twin_seq = twin.seq;
    if (repeatOf) call.repeat_of = repeatOf;
    if (!result || !succeeded(result)) return call;
    if (!repeatOf && writes(contract)) call.took_effect = true;
    if (result.upstream) return call;
    if (!repeatOf) this.kept.keep(contract, request, result);
    if (contract.renews_token) this.conditions.renew("tool");
    if (request.tool === OAUTH_TOKEN) this.conditions.renew("endpoint");
    return call;
  }

  private perform({ scope, changes }: Admitted, effects: Effect[], by?: string): void {
    for (const effect of effects) {
      for (const change of changesOf(effect, scope)) {
        this.data.apply(change);
        changes.push(by ? { ...change, by } : change);
      }
    }
  }

  /** A call that the sandbox cannot answer leaves the state as it found it. */
  private orRefuse<T>(request: CallRequest, changes: Change[], work: () => T): T | Call {
    try {
      return work();
    } catch (error) {
      this.data.undo(changes);
      return refusedCall(
        request,
        error instanceof SandboxError ? error : new SandboxError("internal", messageOf(error)),
      );
    }
  }
}
