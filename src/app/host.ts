import type { RequestListener } from "node:http";
import type { Hono } from "hono";
import { LocalAnswerers } from "../answerers/table.js";
import { bundled } from "../config/files.js";
import { findProfile, loadProfile } from "../config/profiles.js";
import type { Contract } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import type { Setup } from "../core/trace.js";
import { parseTraceKey } from "../core/trace-keys.js";
import { checkApiUrl } from "../model/settings.js";
import { type Observer, Sandbox } from "../sandbox/sandbox.js";
import { Metrics } from "../server/control/metrics.js";
import type { ProfileByName } from "../server/control/opening.js";
import type { ControlOptions } from "../server/control/options.js";
import { controlPort } from "../server/control/port.js";
import { type Queries, type QueryThread, queriesThrough } from "../server/control/queries/thread.js";
import { isLoopback } from "../server/guard.js";
import { agentPort } from "../server/http/port.js";
import { type Address, type Listener, listen } from "../server/listen.js";
import { usableToken } from "../server/token.js";
import type { Store } from "../store/store.js";
import { StoreThread } from "../store/thread.js";

/** How a sandbox is reached and paced: `serve`'s flags, apart from its files. */
export interface HostOptions {
  seed?: string;
  traceKey?: string[];
  idleS?: number;
  timeScale?: number;
  host?: string;
  port?: number;
  publicUrl?: string;
  controlHost?: string;
  controlPort?: number;
  allowHost?: string[];
  mcpOutputSchema?: boolean;
  /** The API of the agent's model. */
  modelUpstream?: string;
}

export interface SandboxParts {
  store: Store;
  setup: Setup;
  /** The contracts of the local files. No other upstream is contacted, and no other handler is run. */
  local: Contract[];
  observer?: Observer;
  /** It is one of several that act as one. */
  replicated?: boolean;
}

export interface HostedSandbox {
  sandbox: Sandbox;
  url: string;
  controlUrl: string;
  /** Leaves the store open. */
  stop(): Promise<void>;
}

export const LOOPBACK = "127.0.0.1";
export const DEFAULT_IDLE_S = 600;

export function createSandbox(
  { store, setup, local, observer, replicated }: SandboxParts,
  options: HostOptions,
): Sandbox {
  const { seed, idleS = DEFAULT_IDLE_S, timeScale = 1, modelUpstream } = options;
  if (modelUpstream) checkApiUrl("--model-upstream", modelUpstream, "The agent's own key passes through");
  return new Sandbox({
    store,
    replicated,
    setup,
    answerer: new LocalAnswerers(local, modelUpstream),
    thread: StoreThread.on(store, bundled("dist/app/engine-thread.js")),
    hasModel: Boolean(modelUpstream),
    seed,
    traceKeys: (options.traceKey ?? []).map(parseTraceKey),
    idleMs: idleS * 1000,
    timeScale,
    observer: observer ?? { call() {}, notice() {} },
  });
}

/** No other thread can open a store that is in memory, so that one is read in place. */
function queriesFor(store: Store): Queries {
  const thread: QueryThread | undefined = StoreThread.on(store, bundled("dist/app/query-thread.js"));
  if (thread) return queriesThrough(thread);
  let app: Promise<Hono> | undefined;
  return {
    start() {},
    async fetch(request) {
      app ??= import("./queries.js").then(({ queriesOf }) => queriesOf(store));
      return (await app).fetch(request);
    },
    async stop() {},
  };
}

/** A sandbox on both ports. Those that are not given are free ones. */
export async function hostSandbox(parts: SandboxParts, options: HostOptions): Promise<HostedSandbox> {
  const { host = LOOPBACK, port = 0, controlHost = LOOPBACK, publicUrl, allowHost = [] } = options;
  const token = usableToken(process.env.TOOLQUAKE_TOKEN);
  if (!token && !isLoopback(controlHost)) {
    throw new UserError(
      `the control port would be open to others on ${controlHost}. Set TOOLQUAKE_TOKEN to a secret first`,
    );
  }
  const metrics = new Metrics();
  const observer: Observer = {
    call(traceId, call) {
      metrics.count(call);
      parts.observer?.call(traceId, call);
    },
    notice: (message, refusal) => parts.observer?.notice(message, refusal),
  };
  const sandbox = createSandbox({ ...parts, observer }, options);
  const allowHosts = publicUrl ? [...allowHost, new URL(publicUrl).hostname] : allowHost;
  const { store, local } = parts;
  const queries = queriesFor(store);
  const listeners: Listener[] = [];
  const stop = async (): Promise<void> => {
    await Promise.all([...listeners.map((listener) => listener.close()), sandbox.stop(), queries.stop()]);
  };
  const open = async (handler: RequestListener, address: Omit<Address, "allowHosts">): Promise<string> => {
    const listener = await listen(handler, { ...address, allowHosts });
    listeners.push(listener);
    return listener.url;
  };

  try {
    const agents = agentPort(sandbox, { advertiseOutputSchema: options.mcpOutputSchema ?? false });
    const ownUrl = await open(agents, { host, port, flagPrefix: "--" });
    const url = publicUrl ?? ownUrl;
    const profileByName: ProfileByName = (name, tools) => loadProfile(findProfile(name), tools);
    const verdictOf: ControlOptions["verdictOf"] = async (trace, words) =>
      (await import("./trace-verdict.js")).verdictOf(trace, words);
    const operators = controlPort({
      sandbox,
      metrics,
      agentUrl: url,
      token,
      store,
      queries,
      profileByName,
      local,
      verdictOf,
    });
    const address = { host: controlHost, port: options.controlPort ?? 0, flagPrefix: "--control-" } as const;
    return { sandbox, url, controlUrl: await open(operators, address), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
