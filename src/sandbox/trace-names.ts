import { randomBytes } from "node:crypto";
import { secretDigest, sha256 } from "../core/draws.js";
import { SandboxError } from "../core/errors.js";
import { TRACE_ID, TRACE_ID_RULE } from "../core/limits.js";
import type { Setup } from "../core/trace.js";
import { type KeyValues, traceIdOfValue } from "../core/trace-keys.js";
import { setupDigest } from "../store/kept.js";
import type { Store } from "../store/store.js";

export interface NamingOptions {
  store: Store;
  /** Other sandboxes with the same files and seed share its default trace, and what is bound to `*`. */
  replicated?: boolean;
  /** For traces that nobody opened. */
  setup: Setup;
  /** Of default traces. */
  seed?: string;
  idleMs: number;
}

/** What a request says about its trace, the strongest first. */
export interface TraceLabel {
  traceId?: string;
  /** Digests of API keys and tokens. */
  credentials?: string[];
  keys?: KeyValues;
  traceparent?: string;
}

const TRACEPARENT = /^(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}/;

export function mintId(): string {
  return randomBytes(16).toString("hex");
}

/** Decides which trace a request means. */
export class TraceNames {
  private readonly aliases = new Map<string, string>();
  /** Names the default trace and the binding of `*`, which must not capture the calls of other sandboxes on this store. */
  private scope?: string;

  constructor(private readonly options: NamingOptions) {}

  /** Nothing where the call belongs to the default trace. */
  async idOf(label: TraceLabel): Promise<string | undefined> {
    const { traceId } = label;
    if (traceId !== undefined && !TRACE_ID.test(traceId))
      throw new SandboxError("bad_trace_id", `This trace id cannot be used: ${TRACE_ID_RULE}.`, 400);
    const named = traceId ?? (await this.impliedBy(label));
    return named && (this.aliases.get(named) ?? named);
  }

  defaultId(): Promise<string> {
    const { store, idleMs } = this.options;
    return store.openTraces.defaultTrace(this.ownScope(), idleMs, mintId);
  }

  /** Calls labelled `from` go to the trace `to`. */
  alias(from: string, to: string): void {
    this.aliases.set(from, to);
  }

  /** What the store knows a binding by: that of an API key, or of `*`. */
  credentialOf(bind: string): string {
    return bind === "*" ? this.ownScope() : secretDigest(bind);
  }

  async forget(): Promise<void> {
    const { store, replicated } = this.options;
    // What is left where the store cannot be written does no harm.
    if (this.scope && !replicated) await store.openTraces.forget(this.scope).catch(() => {});
  }

  private async impliedBy({ credentials = [], keys = [], traceparent }: TraceLabel): Promise<string | undefined> {
    const { openTraces } = this.options.store;
    let bound: string | undefined;
    for (const credential of credentials) bound ??= await openTraces.boundTo(credential);
    const parent = TRACEPARENT.exec(traceparent?.toLowerCase() ?? "")?.[1];
    if (!keys[0]) return bound ?? (await openTraces.boundTo(this.ownScope())) ?? parent;
    // Conversations share a token and may share a span, so those yield to a key unless they lead to someone's test.
    for (const id of [bound, parent]) {
      const standing = id && (await openTraces.standing(id));
      if (standing && standing.released !== null && !standing.closed) return id;
    }
    return traceIdOfValue(keys[0][1]);
  }

  private ownScope(): string {
    const { replicated, setup, seed } = this.options;
    this.scope ??= `* ${replicated ? sha256(JSON.stringify([setupDigest(setup), seed])) : mintId()}`;
    return this.scope;
  }
}
