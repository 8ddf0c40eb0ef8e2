import { sameJson } from "../core/json.js";
import type { TraceDocument } from "../core/trace.js";
import type { ControlClient } from "./control.js";

const TRACES_LOOKED_AT = 100;

/** Finds where an agent's calls went, when its own trace got none. */
export class MisroutedCalls {
  private readonly ruledOut = new Set<string>();
  private lastFound?: string;

  constructor(private readonly control: ControlClient) {}

  ignore(traceId: string): void {
    this.ruledOut.add(traceId);
  }

  /** A trace that nobody opened, and that has had a call since the attempt's began. */
  async since({ started_at }: TraceDocument): Promise<string | undefined> {
    const { traces } = await this.control.list(TRACES_LOOKED_AT);
    const newest = traces.filter(({ calls }) => calls > 0).map(({ trace_id }) => trace_id);
    for (const id of new Set(this.lastFound ? [this.lastFound, ...newest] : newest)) {
      if (this.ruledOut.has(id)) continue;
      const trace = await this.control.read(id);
      if (trace.closed || !sameJson(trace.setup, await this.control.setup())) this.ruledOut.add(id);
      else if (Date.parse(trace.started_at) + (trace.calls.at(-1)?.at_ms ?? 0) >= Date.parse(started_at)) {
        this.lastFound = id;
        return id;
      }
    }
    return undefined;
  }
}
