// What `same_state_as` alone would leave. Only the changes are kept, with the trace, so that to grade again needs no code.
import { identityOf, wordingOf } from "../contract/tool.js";
import type { Answerer } from "../engine/answerer.js";
import { changesBetween } from "../engine/diff.js";
import { Engine, type Stamp } from "../engine/engine.js";
import { pathOf } from "../engine/state.js";
import type { World } from "../engine/world.js";
import { asSandboxError } from "../errors.js";
import { tryParse } from "../json.js";
import { errorMessageIn } from "../replies.js";
import { type Call, type Change, type Reference, type ReferenceCall, succeeded, type TraceDocument } from "../trace.js";
import type { Reply } from "../wire.js";
import { rerun } from "./rerun.js";

type Stamped = Call & { stamp?: Stamp };

/**
 * Makes the calls on the trace's starting state, with no faults. Each takes the id and the time of the agent's like call,
 * so that a retry or a look-up before it makes no difference. What someone else changed meanwhile is changed here too.
 */
export async function referenceOf(
  trace: TraceDocument,
  calls: ReferenceCall[],
  world: World,
  answerer: Answerer,
): Promise<Reference> {
  const engine = new Engine(world, trace.seed);
  const reference: Reference = { calls, changes: [], refusals: [] };
  const others = trace.calls.flatMap(({ seq, changes }) => changes.filter(({ by }) => by).map((one) => ({ seq, one })));
  const meddle = (untilSeq: number): Change[] =>
    others
      .splice(0, others.findLastIndex(({ seq }) => seq <= untilSeq) + 1)
      .flatMap(({ one }) => changesBetween(one.before, one.after, pathOf(one)))
      .filter((change) => engine.accept(change));

  const twins = twinsOf(calls, stampedWrites(trace, world), world);
  for (const [at, wanted] of calls.entries()) {
    const name = `call ${at + 1} of same_state_as (${wanted.tool})`;
    if (world.target(wanted.tool)?.real) return { ...reference, error: `${name} is to a real service` };
    const meddled = meddle(twins[at]?.seq ?? 0);
    const asked = engine.call(
      { ...wanted, seq: at + 1, at_ms: 0, via: "http" },
      { faults: [], stamp: twins[at]?.stamp },
    );
    const call = "finish" in asked ? asked.finish(await answerer.answer(asked.question).catch(asSandboxError)) : asked;
    const { status, body } = call.delivery as Reply;
    const said = errorMessageIn(tryParse(body)) ?? "";
    if (!call.result) return { ...reference, error: `${name} could not be made: ${said}` };
    if (!succeeded(call.result)) reference.refusals.push(`${name} is refused (${status} ${said})`);
    reference.changes.push([...meddled, ...call.changes]);
  }
  reference.changes.push(meddle(Number.POSITIVE_INFINITY));
  return reference;
}

/** The record does not hold the stamps, but the engine gives the same ones again. */
function stampedWrites({ seed, calls, pins }: TraceDocument, world: World): Stamped[] {
  const engine = new Engine(world, seed, { pins });
  return calls.flatMap((call) => {
    rerun(engine, call);
    return call.changes.some(({ by }) => !by) ? { ...call, stamp: engine.lastStamp } : [];
  });
}

/** First those with the same arguments, and then those about the same thing. */
function twinsOf(calls: ReferenceCall[], writes: Stamped[], world: World): (Stamped | undefined)[] {
  const twins: (Stamped | undefined)[] = [];
  for (const likeness of [wordingOf, identityOf]) {
    const keyOf = ({ tool, arguments: input }: Pick<Call, "tool" | "arguments">): string =>
      `${tool} ${likeness(world.target(tool)?.contract ?? { tool_name: tool, input_schema: {} }, input)}`;
    for (const [at, call] of calls.entries())
      twins[at] ??= writes.find((write) => !twins.includes(write) && keyOf(write) === keyOf(call));
  }
  return twins;
}
