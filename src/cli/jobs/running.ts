import { UserError } from "../../core/errors.js";
import type { Setup } from "../../core/trace.js";
import type { ArchivedRun } from "../../grading/archive.js";
import { safe, shellWord } from "../../report/terminal.js";
import type { Rig } from "../../runner/attempt.js";
import { ControlClient, ControlError } from "../../runner/control.js";
import type { Task } from "../../runner/plan.js";
import { runPlans } from "../../runner/run.js";
import type { Shard } from "../../store/shards.js";
import type { Store } from "../../store/store.js";
import { type HostOptions, hostSandbox, LOOPBACK } from "../../wiring/host.js";
import { SandboxLog } from "../../wiring/sandbox-log.js";
import { type AgentOptions, type ChosenAgent, variableFor } from "../options/agent.js";
import { chooseExaminer, judgeFlags } from "../options/judge.js";
import { showProgress } from "../output/progress.js";

export interface RunningOptions extends AgentOptions, HostOptions {
  concurrency?: number;
  /** No progress is shown. */
  quiet?: boolean;
}

export interface Job {
  chosen: ChosenAgent;
  tasks: Task[];
  seed: string;
  shard?: Shard;
  /** For a sandbox of the run's own. */
  setup: Setup;
  /** False for a recording, whose upstreams are never contacted. */
  local: boolean;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs a job with live progress. */
export async function runJob(job: Job, store: Store, options: RunningOptions): Promise<ArchivedRun> {
  return (await runJobs([job], store, options))[0] as ArchivedRun;
}

/** The jobs take turns on the sandbox of the first, and each is a run of its own. */
export function runJobs(jobs: Job[], store: Store, options: RunningOptions): Promise<ArchivedRun[]> {
  const { concurrency = 1, quiet } = options;
  const plans = jobs.map(({ chosen, tasks, seed, shard }) => ({
    tasks,
    seed,
    concurrency,
    shard,
    ...agentFacts(chosen, options),
  }));
  const progress = showProgress(plans.flatMap(({ tasks }) => tasks).length);
  const voice = { note: progress.note, stopping: "Stopping. What has run is kept, and the rest is NOT_RUN." };
  return withRig(jobs[0] as Job, store, options, voice, (rig) => {
    const entrants = plans.map((plan, index) => ({ plan, rig: { ...rig, agent: (jobs[index] as Job).chosen.agent } }));
    return runPlans(entrants, store, quiet ? {} : progress).finally(progress.clear);
  });
}

export function agentFacts(chosen: ChosenAgent, options: RunningOptions): { agent: string; replay_flags: string } {
  return {
    agent: chosen.label,
    replay_flags: [...chosen.flags, ...replayFlags(options), ...judgeFlags(options)].join(" "),
  };
}

/** A sandbox for as long as the work lasts. The first Ctrl-C stops it in good order, and a second ends the process. */
export async function withRig<T>(
  { chosen, setup, local }: Pick<Job, "chosen" | "setup" | "local">,
  store: Store,
  options: RunningOptions,
  voice: { note(line: string): void; stopping: string },
  work: (rig: Rig) => Promise<T>,
): Promise<T> {
  const { sandbox, concurrency = 1, timeoutS } = options;
  if (options.bind !== undefined && concurrency > 1)
    throw new UserError(
      "only one attempt at a time can hold --bind. Use --concurrency 1, or have the agent pass X-Trace-Id on",
    );
  const examine = chooseExaminer(options);
  const bind = options.bind ?? (concurrency === 1 && !sandbox ? "*" : undefined);
  const log = new SandboxLog((message) => voice.note(safe(`sandbox: ${message}`)));
  const stop = new AbortController();
  const onSignal = (): void => {
    voice.note(voice.stopping);
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
    stop.abort();
  };
  // The run's seed is not the seed of default traces.
  const hosted = sandbox
    ? undefined
    : await hostSandbox({ store, setup, local, observer: log }, { ...options, seed: undefined });
  try {
    const control = await connect(sandbox ?? hosted?.controlUrl ?? "");
    for (const name of STOP_SIGNALS) process.on(name, onSignal);
    const refusalSince = (epochMs: number): string | undefined => log.refusalSince(epochMs);
    return await work({ agent: chosen.agent, control, bind, timeoutS, examine, refusalSince, signal: stop.signal });
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
    await hosted?.stop();
  }
}

async function connect(url: string): Promise<ControlClient> {
  const control = new ControlClient(url, process.env.TOOLQUAKE_TOKEN);
  try {
    await control.setup();
    return control;
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    const remedy =
      error.status === 401
        ? "Set that variable here too"
        : "--sandbox takes the control URL of a running toolquake serve";
    throw new UserError(`${url}: ${error.message.replace(/\.$/, "")}. ${remedy}`);
  }
}

/** What decided how the agent reached its tools, and how long it had. */
function replayFlags({
  sandbox,
  bind,
  timeoutS,
  host,
  port,
  publicUrl,
  allowHost = [],
  timeScale,
  mcpOutputSchema,
}: RunningOptions): string[] {
  const flag = (name: string, value?: string | number, usual?: string | number): string[] =>
    value === undefined || value === usual ? [] : [name, shellWord(String(value))];
  const own = [
    ...flag("--host", host, LOOPBACK),
    ...flag("--port", port, 0),
    ...flag("--public-url", publicUrl),
    ...allowHost.flatMap((name) => flag("--allow-host", name)),
    ...flag("--time-scale", timeScale, 1),
    ...(mcpOutputSchema ? ["--mcp-output-schema"] : []),
  ];
  const binding = bind === undefined || bind === "*" ? flag("--bind", bind) : ["--bind", `"${variableFor("api_key")}"`];
  return [...(sandbox ? [...flag("--sandbox", sandbox), ...binding] : own), ...flag("--timeout-s", timeoutS)];
}
