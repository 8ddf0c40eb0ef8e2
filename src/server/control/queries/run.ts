import { groupBy, sum, tabulate } from "../../../core/collections.js";
import type { ArchivedRun } from "../../../evidence/archive.js";
import type { AttemptDocument } from "../../../evidence/documents.js";
import { JUDGE_DIMENSIONS, type Opinion } from "../../../evidence/examination.js";
import { worstFirst } from "../../../evidence/order.js";
import { type Comparison, compareRuns } from "../../../statistics/comparison/compare.js";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";
import { trimmed } from "./trace.js";
import { onlyOne } from "./views.js";

export type RunView = Awaited<ReturnType<typeof runView>>;
export type HeatCell = RunView["heat"][number];

interface RunQuery {
  id: string;
  page: number;
  /** Or `RUNNING`, or `WAITING`. */
  status?: string;
  scenario?: string;
  fault?: string;
}

const ATTEMPTS_ON_A_PAGE = 25;

async function readRun(store: Store, idOrStart: string): Promise<ArchivedRun> {
  const id = onlyOne(await store.runs.idsStartingWith(idOrStart, 2), "run", idOrStart);
  return (await store.runs.read(id)) ?? unknown("run", id);
}

const statusOf = ({ status, in_progress }: AttemptDocument): string => in_progress?.toUpperCase() ?? status;

export async function runView(store: Store, { id, page: wanted, status, scenario, fault }: RunQuery) {
  const { attempts, ...run } = await readRun(store, id);
  const rulesByTrace = await store.runQueries.rulesByTrace(run.run_id);
  const faultsOf = ({ trace_id, rules }: AttemptDocument): string[] => {
    if (!rules) return [];
    const fired = new Set(rules.flatMap(({ rule, fired }) => (fired > 0 ? rule : [])));
    const names = (rulesByTrace.get(trace_id ?? "") ?? []).flatMap((rule) => (fired.has(rule.id) ? rule.fault : []));
    return fired.size > 0 ? [...new Set(names)] : ["none"];
  };
  const matching = attempts
    .filter(
      (attempt) => (!status || statusOf(attempt) === status) && attempt.scenario === (scenario ?? attempt.scenario),
    )
    .filter((attempt) => fault === undefined || faultsOf(attempt).includes(fault))
    .sort(worstFirst);
  const pages = Math.ceil(matching.length / ATTEMPTS_ON_A_PAGE);
  // The list of those that wait grows shorter while it is read.
  const page = Math.max(1, Math.min(wanted, pages));
  return {
    run,
    heat: heatOf(attempts, faultsOf),
    judge: meanOpinion(attempts.flatMap(({ judge }) => judge ?? [])),
    /** A page of those that the filter lets through, the worst first. */
    attempts: matching.slice((page - 1) * ATTEMPTS_ON_A_PAGE, page * ATTEMPTS_ON_A_PAGE).map(trimmed),
    matching: matching.length,
    page,
    pages,
  };
}

export async function comparisonView(store: Store, ids: { baseline: string; candidate: string }): Promise<Comparison> {
  return compareRuns(
    await store.runs.withConditions(await readRun(store, ids.baseline)),
    await store.runs.withConditions(await readRun(store, ids.candidate)),
  );
}

/** A cell holds the attempts of one scenario in which one fault fired. `fault` is `none` for those that met no fault. */
function heatOf(attempts: AttemptDocument[], faultsOf: (attempt: AttemptDocument) => string[]) {
  return [...groupBy(attempts, ({ scenario }) => scenario)].flatMap(([scenario, own]) => {
    const met = own.flatMap((attempt) => faultsOf(attempt).map((fault) => ({ fault, status: attempt.status })));
    return [...groupBy(met, ({ fault }) => fault)].map(([fault, hit]) => ({
      scenario,
      fault,
      attempts: hit.length,
      passed: hit.filter(({ status }) => status === "PASS").length,
      failed: hit.filter(({ status }) => status === "FAIL").length,
    }));
  });
}

/** The means, over the attempts that the judge scored. */
function meanOpinion(opinions: Opinion[]) {
  if (opinions.length === 0) return null;
  const mean = (pick: (opinion: Opinion) => number): number => sum(opinions.map(pick)) / opinions.length;
  return {
    attempts: opinions.length,
    overall: mean(({ overall }) => overall),
    scores: tabulate(JUDGE_DIMENSIONS, (name) => mean(({ scores }) => scores[name])),
  };
}
