// How a search's attempts are run, stored as they end, and found again.

import { existsSync } from "node:fs";
import { isFolder } from "../config/files.js";
import { BUILT_IN_TOOLS } from "../core/contract/schema.js";
import { sha256 } from "../core/draws.js";
import { UserError } from "../core/errors.js";
import { canonical } from "../core/json.js";
import { MODEL_API } from "../core/model-api/table.js";
import type { Grader } from "../evidence/evidence.js";
import { safe, shortId } from "../report/terminal.js";
import { type AttemptContext, runAttempt } from "../runner/attempt.js";
import { newSeed, randomHex } from "../runner/ids.js";
import { MisroutedCalls } from "../runner/misrouted.js";
import { contractsOf, setupFor } from "../runner/opening.js";
import type { Runnable, Task } from "../runner/plan.js";
import type { Observer } from "../sandbox/sandbox.js";
import { type AttemptOrder, Halt, type RunAttempt, wasJudged } from "../search/attempts.js";
import type { SearchOptions } from "../search/shrink.js";
import type { StoredSearch } from "../store/searches.js";
import type { Store } from "../store/store.js";
import { withWritableStore } from "./lookup.js";
import { type NamedAgent, type RunSettings, withSandbox } from "./run.js";

export interface SearchProgress {
  began(search: StoredSearch): void | Promise<void>;
  /** `wasStored` for an attempt that an earlier start of this search made. */
  attempted(wasStored: boolean): void;
}

export interface SearchSettings extends RunSettings, SearchOptions {
  /** The folder for regression scenarios. */
  out: string;
  /** The id of a search to carry on, or the start of it. */
  resume?: string;
  /** A search that is carried on then keeps the budget that it had. */
  budgetIsDefault?: boolean;
  progress?: SearchProgress;
}

export interface SearchRequest {
  agent: NamedAgent;
  runnables: Runnable[];
  /** What else a search that is carried on must have in common with its start. */
  subject?: string;
  seed?: string;
}

const MAX_LISTED = 5;
const STOPPED = "the search was stopped";

export async function withAttempts<T>(
  request: SearchRequest,
  store: Store,
  settings: SearchSettings,
  work: (run: RunAttempt, search: StoredSearch, grade: Grader) => Promise<T>,
): Promise<T> {
  const { agent, runnables } = request;
  const { out, signal, progress } = settings;
  if (existsSync(out) && !isFolder(out)) throw new UserError(`${out}: --out takes a folder, and this is a file`);
  const search = await searchFor(request, store, settings);
  // An agent that was cut off goes on calling its closed trace.
  const notice: Observer["notice"] = (message, refusal) =>
    refusal !== "trace_closed" && settings.notice?.(message, refusal);
  // The search puts its time limit into the scenario, where to exceed it is a failure.
  const own = { ...settings, notice, noAdvice: true, timeoutS: undefined };

  const runWith = (context: AttemptContext, scratch: Store): RunAttempt => {
    const misrouted = new MisroutedCalls(context.control);
    let begun: Promise<void> | undefined;
    return async (order) => {
      begun ??= store.searches.keep(search).then(() => progress?.began(search));
      await begun;
      if (signal?.aborted) throw new Halt(STOPPED);
      const name = nameOf(order);
      const stored = await store.searches.attempt(search.search_id, name);
      // The control may be one that this sandbox has never seen.
      if (!stored && order.modelFrom) await scratch.traces.keep(order.modelFrom);
      const { trace, turns, verdict } = stored ?? (await runAttempt(taskOf(order, runnables), context, { misrouted }));
      if (!stored && signal?.aborted) throw new Halt(STOPPED);
      const played = { turns, verdict, alone: (stored ?? order).alone };
      if (!stored && trace && wasJudged(verdict))
        await store.searches.addAttempt(search.search_id, name, { ...played, trace });
      progress?.attempted(stored !== undefined);
      return { ...played, trace };
    };
  };
  const parts = { agent, setup: setupFor(runnables), local: contractsOf(runnables) };
  return withWritableStore(":memory:", (scratch) =>
    withSandbox(parts, scratch, own, (context) => work(runWith(context, scratch), search, context.grade)),
  );
}

/** The starting data may be large, and the search's subject holds it already. */
function nameOf({ scenario, seed, nth, modelFrom }: AttemptOrder): string {
  return sha256(canonical([{ ...scenario, initial_state: null }, seed, nth, modelFrom?.trace_id ?? null]));
}

/** The search chooses every fault, so a running sandbox adds none of its own. */
function taskOf({ scenario, seed, modelFrom }: AttemptOrder, runnables: Runnable[]): Task {
  const { test_id, user_input: input, interrupt } = scenario;
  const runnable = runnables.find((each) => each.scenario.test_id === test_id);
  const planned = { attempt_id: randomHex(), scenario: test_id, repeat: 1, seed };
  // The plan may aim at a wrapped function that the scenario does not name.
  const known = [...BUILT_IN_TOOLS, MODEL_API, ...(runnable?.contracts ?? []).map(({ tool_name }) => tool_name)];
  const wrapped = scenario.faults.flatMap(({ tool }) => tool).filter((name) => !known.includes(name));
  const opening = {
    default_rules: false,
    model_replies_from: modelFrom?.trace_id,
    ...(wrapped.length > 0 && { wrapped }),
  };
  return { ...runnable, planned, scenario, input, interrupt, opening };
}

async function searchFor(
  { agent, runnables, subject: more = "", seed }: SearchRequest,
  store: Store,
  { resume, budget, budgetIsDefault }: SearchSettings,
): Promise<StoredSearch> {
  const subject = sha256(canonical([more, runnables.map(({ scenario, contracts }) => [scenario, contracts ?? null])]));
  if (resume === undefined)
    return { search_id: randomHex(), subject, agent: agent.label, seed: seed ?? newSeed(), budget };

  const [search, another] = await store.searches.startingWith(resume.trim().toLowerCase(), 2);
  if (!search || another) {
    const latest = (await store.searches.startingWith("", MAX_LISTED)).map(({ search_id }) => shortId(search_id));
    const problem = another ? `"${resume}" starts several searches` : `there is no search "${resume}" in ${store.path}`;
    throw new UserError(
      safe(`${problem}. ${latest.length > 0 ? `The latest are ${latest.join(", ")}` : "Name its store with --db"}`),
    );
  }
  const difference =
    (search.subject !== subject &&
      "was of other scenarios, tools or another trace, or their files have changed since") ||
    (search.agent !== agent.label && `was of the agent ${search.agent}`) ||
    (search.seed !== (seed ?? search.seed) && `had the seed ${search.seed}`);
  if (difference)
    throw new UserError(
      safe(`search ${resume} ${difference}. Give the same again, or leave --resume out to begin anew`),
    );
  return budgetIsDefault ? search : { ...search, budget };
}
