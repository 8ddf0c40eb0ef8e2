import { fieldOf } from "../../core/json.js";
import { idOf, type RpcMessage } from "./json-rpc.js";

/** Node makes a signal when it is first read, and slowly. A call that never waits asks only whether this happened. */
export class Cancellation extends AbortController {
  happened = false;

  override abort(): void {
    this.happened = true;
    super.abort();
  }
}

/** The requests in flight, for `notifications/cancelled` to find. */
export class Cancellations {
  private readonly inFlight = new Map<string, Cancellation>();

  /** Acts on the cancellations among those `given`. A later one finds these until `end`. Ids are unique within `client`. */
  begin(client: unknown, given: RpcMessage[]): { cancellation: Cancellation; end(): void } {
    const cancellation = new Cancellation();
    const keys: string[] = [];
    for (const { value } of given) {
      const id = idOf(value);
      if (id !== undefined) keys.push(JSON.stringify([client, id]));
      if (fieldOf(value, "method") === "notifications/cancelled")
        this.inFlight.get(JSON.stringify([client, idOf(fieldOf(value, "params"), "requestId")]))?.abort();
    }
    for (const key of keys) this.inFlight.set(key, cancellation);
    const end = (): void => {
      for (const key of keys) if (this.inFlight.get(key) === cancellation) this.inFlight.delete(key);
    };
    return { cancellation, end };
  }
}
