import { failedChecks } from "../../checks/cause.js";
import { canonical, sameJson } from "../../core/json.js";
import { hasChance } from "../../core/profile/rule.js";
import type { Setup } from "../../core/trace.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import type { AttemptDocument } from "../../evidence/documents.js";
import { type Scenario, TASK_KEYS } from "../../scenario/scenario.js";

/** What the attempts of one scenario met, and were held to. */
export interface RunConditions {
  /** With the expectations of this grading. */
  scenario: Scenario;
  /** Null where no attempt has a trace. */
  sandbox: { setup: Setup; time_scale: number; replayed: boolean } | null;
  /** Each that the agent reported. */
  versions: string[];
}

export interface ComparedRun {
  run: ArchivedRun;
  /** By `test_id`. */
  conditions: Map<string, RunConditions>;
}

/** One scenario of one run. */
export interface Side extends RunConditions {
  attempts: AttemptDocument[];
}

export interface SetupDifference {
  in: "scenario" | "profile" | "checks" | "judge" | "contracts" | "seeds" | "time_scale" | "version";
  /** The keys, rules or tools that differ, or the two values. */
  detail: string;
}

const LABELS = ["test_id", "description", "tags", "set", "faults"];
const TASK: readonly string[] = TASK_KEYS;

export function differencesOf(before: Side, after: Side): SetupDifference[] {
  const keys = changedNames(Object.entries(before.scenario), Object.entries(after.scenario));
  const [a, b] = before.sandbox && after.sandbox ? [before.sandbox, after.sandbox] : [];
  const world = (["initial_state", "clock"] as const).filter((key) => !sameJson(a?.setup[key], b?.setup[key]));
  const rules = ({ scenario, sandbox }: Side): NamedValues =>
    (a && sandbox ? sandbox.setup.rules : scenario.faults).map((rule) => [rule.id, rule]);
  const tools = (setup?: Setup): NamedValues => (setup?.contracts ?? []).map((tool) => [tool.tool_name, tool]);
  const order = (side: Side): string[] => rules(side).map(([id]) => id);
  const changedRules = changedNames(rules(before), rules(after));
  const found: Record<SetupDifference["in"], string[]> = {
    scenario: [...new Set([...keys.filter((key) => TASK.includes(key)), ...world])],
    profile: changedRules.length > 0 || sameJson(order(before), order(after)) ? changedRules : ["the order of rules"],
    // Any key that is not known to be something else is an expectation.
    checks: [...keys.filter((key) => !TASK.includes(key) && !LABELS.includes(key)), ...movedBaseline(before, after)],
    judge: fromTo(judgesOf(before), judgesOf(after)),
    contracts: changedNames(tools(a?.setup), tools(b?.setup)),
    seeds: sameDraws(before, after) ? [] : ["the attempts drew their faults apart"],
    time_scale: fromTo(a ? [String(a.time_scale)] : [], b ? [String(b.time_scale)] : []),
    // An agent that gave no answer reported no version.
    version: before.versions.length * after.versions.length > 0 ? fromTo(before.versions, after.versions) : [],
  };
  return Object.entries(found).flatMap(([kind, names]) =>
    names.length > 0 ? { in: kind as SetupDifference["in"], detail: names.join(", ") } : [],
  );
}

/** Equal for attempts that meet the same faults and words. */
export function drawsOf({ seed, variant }: Pick<AttemptDocument, "seed" | "variant">): string {
  return canonical([seed, variant]);
}

/** Where it does not, the seeds do not matter. */
export function leavesToChance({ scenario: { faults, input_variants, interrupt }, sandbox }: RunConditions): boolean {
  const rules = sandbox?.setup.rules ?? faults;
  return rules.some(hasChance) || input_variants.length > 0 || (interrupt?.probability ?? 1) < 1;
}

function sameDraws(before: Side, after: Side): boolean {
  const draws = ({ attempts }: Side): string[] => attempts.map(drawsOf).sort();
  return ![before, after].some(leavesToChance) || sameJson(draws(before), draws(after));
}

/** A broken baseline is not mended by measuring against another. */
function movedBaseline(before: Side, after: Side): string[] {
  const broke = before.attempts.find(({ checks }) =>
    failedChecks(checks).some(({ check_id }) => check_id === "baseline"),
  );
  return broke && !after.attempts.some(({ baseline }) => baseline?.run_id === broke.baseline?.run_id)
    ? ["baseline"]
    : [];
}

function judgesOf({ attempts }: Side): string[] {
  const names = attempts.flatMap(({ judging }) =>
    judging ? `${judging.model} (rubric ${judging.rubric_version})` : [],
  );
  return [...new Set(names)].sort();
}

type NamedValues = [name: string, value: unknown][];

function changedNames(before: NamedValues, after: NamedValues): string[] {
  const [a, b] = [new Map(before), new Map(after)];
  return [...new Set([...a.keys(), ...b.keys()])].filter((name) => canonical(a.get(name)) !== canonical(b.get(name)));
}

function fromTo(before: string[], after: string[]): string[] {
  return sameJson(before, after) ? [] : [`${before.join(" and ") || "none"} → ${after.join(" and ") || "none"}`];
}
