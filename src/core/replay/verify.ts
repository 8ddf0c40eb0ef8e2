import { Engine } from "../engine/engine.js";
import { World } from "../engine/world.js";
import { differenceBetween, type Parting } from "../first-difference.js";
import { type Json, sameJson } from "../json.js";
import type { Call, TraceDocument } from "../trace.js";
import { rerun } from "./rerun.js";
import type { StreamedTrace } from "./streamed.js";

const COMPARED = ["delivery", "faults", "result", "changes", "warnings", "took_effect"] as const;

/** `seq` and `tool` are null where every call agrees and only the final state does not. */
export interface Difference extends Parting {
  seq: number | null;
  tool: string | null;
}

/** Holds a recording against the engine. It is given the calls in order, up to the first that differs. */
class Verifier {
  private readonly engine: Engine;
  private calls = 0;

  constructor(private readonly trace: TraceDocument) {
    this.engine = new Engine(new World(trace.setup), trace.seed, trace);
  }

  inCall(recorded: Call): Difference | undefined {
    const { seq, tool } = recorded;
    if (seq !== ++this.calls) return { seq, tool, pointer: "/seq", recorded: seq, replayed: this.calls };
    const replayed = rerun(this.engine, recorded);
    const part = COMPARED.find((name) => !sameJson(recorded[name], replayed[name]));
    return part && { seq, tool, ...differenceBetween(`/${part}`, recorded[part] as Json, replayed[part] as Json) };
  }

  inState(): Difference | undefined {
    const { trace } = this;
    const state = { ...this.engine.state, ...trace.closing?.state };
    return sameJson(trace.state, state)
      ? undefined
      : { seq: null, tool: null, ...differenceBetween("/state", trace.state, state) };
  }
}

/** The first place where the engine does not give what the recording holds. */
export function firstDifference(trace: TraceDocument): Difference | undefined {
  const verifier = new Verifier(trace);
  for (const call of trace.calls) {
    const difference = verifier.inCall(call);
    if (difference) return difference;
  }
  return verifier.inState();
}

export async function firstDifferenceIn(trace: StreamedTrace): Promise<Difference | undefined> {
  const verifier = new Verifier(trace.outline);
  for await (const call of trace.calls()) {
    const difference = verifier.inCall(call);
    if (difference) return difference;
  }
  return verifier.inState();
}
