import { Engine } from "../engine/engine.js";
import { World } from "../engine/world.js";
import { differenceBetween, type Parting } from "../first-difference.js";
import { type Json, sameJson } from "../json.js";
import { rerun } from "./rerun.js";
import type { StreamedTrace } from "./streamed.js";

const COMPARED = ["delivery", "faults", "result", "changes", "warnings", "took_effect"] as const;

/** `seq` and `tool` are null where every call agrees and only the final state does not. */
export interface Difference extends Parting {
  seq: number | null;
  tool: string | null;
}

/** The first place where the engine does not give what the recording holds. */
export async function firstDifference(trace: StreamedTrace): Promise<Difference | undefined> {
  const { outline } = trace;
  const engine = new Engine(new World(outline.setup), outline.seed, outline);
  let count = 0;
  for await (const recorded of trace.calls()) {
    const { seq, tool } = recorded;
    if (seq !== ++count) return { seq, tool, pointer: "/seq", recorded: seq, replayed: count };
    const replayed = rerun(engine, recorded);
    const part = COMPARED.find((name) => !sameJson(recorded[name], replayed[name]));
    if (part) return { seq, tool, ...differenceBetween(`/${part}`, recorded[part] as Json, replayed[part] as Json) };
  }
  const state = { ...engine.state, ...outline.closing?.state };
  return sameJson(outline.state, state)
    ? undefined
    : { seq: null, tool: null, ...differenceBetween("/state", outline.state, state) };
}
