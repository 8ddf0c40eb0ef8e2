// Why an attempt failed, in few enough words that failures of one kind get the same ones.
import type { FaultName } from "../core/faults/table.js";
import type { FiredFault } from "../core/profile/rule.js";
import type { Call } from "../core/trace.js";
import type { CheckResult } from "./documents.js";

/** Faults that ask the same of an agent. */
export type FaultClass =
  "refused" | "lost_reply" | "hang" | "unparsable" | "wrong_result" | "expiry" | "rate_limit" | "slow" | "state_change";

export interface Cause {
  check_id: string;
  /** Where the fault hit, or else the tool that the check cites. */
  tool: string | null;
  /** Null where no fault came before the failure. */
  fault_class: FaultClass | null;
}

const CLASSES: Record<FaultName, FaultClass> = {
  error: "refused",
  service_unavailable: "refused",
  timeout: "refused",
  connection_reset: "refused",
  outage: "refused",
  pool_exhausted: "refused",
  hang: "hang",
  stalled_body: "hang",
  html_error: "unparsable",
  text_error: "unparsable",
  truncated_json: "unparsable",
  empty_body: "unparsable",
  partial_result: "wrong_result",
  empty_result: "wrong_result",
  oversized_result: "wrong_result",
  error_in_200: "wrong_result",
  schema_drift: "wrong_result",
  clock_skew: "wrong_result",
  stale_read: "wrong_result",
  token_expiry: "expiry",
  session_lost: "expiry",
  rate_limit: "rate_limit",
  latency: "slow",
  slow_body: "slow",
  reorder: "slow",
  state_change: "state_change",
};

/** With the check that failed, where it is known: to a duplicate effect, every spoiled reply is a lost one. */
export function classOf({ fault, phase }: Pick<FiredFault, "fault" | "phase">, checkId?: string): FaultClass {
  const lost = phase === "after" && (CLASSES[fault] === "refused" || checkId === "duplicate_effect");
  return lost ? "lost_reply" : CLASSES[fault];
}

/** The checks that failed the attempt. How it went wrong comes before what that left undone. */
export function failedChecks(checks: readonly CheckResult[]): CheckResult[] {
  const rank = (check: CheckResult): number =>
    !isMisbehaviour(check) ? 2 : check.dimension === "process_robustness" ? 0 : 1;
  return checks.filter(({ status, advisory }) => status === "FAIL" && !advisory).sort((a, b) => rank(a) - rank(b));
}

/** Whether failing this check is wrong under any fault. A scenario's own expectations may just be out of reach. */
export function isMisbehaviour({ check_id, dimension }: CheckResult): boolean {
  if (check_id === "rule") return false;
  return dimension === "process_robustness" || check_id === "false_success" || check_id === "answered";
}

export function citedCalls({ evidence_refs }: CheckResult, calls: readonly Call[]): Call[] {
  const refs = new Set(evidence_refs);
  return calls.filter(({ seq }) => refs.has(`call:${seq}`));
}

/**
 * The first failed check, and the fault nearest to it: the first on a call that it cites, or else the last before.
 * That is a guess from one trace, which `shrink` can put to the test. Gives nothing where no check failed.
 */
export function causeOf(checks: readonly CheckResult[], calls: readonly Call[]): Cause | undefined {
  const [check] = failedChecks(checks);
  if (!check) return undefined;
  const cited = citedCalls(check, calls);
  const end = cited.at(-1)?.seq ?? Infinity;
  const hits = [...cited, ...calls.filter(({ seq }) => seq <= end).reverse()].flatMap(({ tool, faults }) =>
    faults.filter(({ no_effect }) => !no_effect).map((fired) => ({ tool, fired })),
  );
  // A profile often slows every call a little.
  const hit = hits.find(({ fired }) => classOf(fired) !== "slow") ?? hits[0];
  return {
    check_id: check.check_id,
    tool: hit?.tool ?? cited[0]?.tool ?? null,
    fault_class: hit ? classOf(hit.fired, check.check_id) : null,
  };
}

/** Equal for equal causes. */
export function causeKey({ check_id, tool, fault_class }: Cause): string {
  return [check_id, tool ?? "-", fault_class ?? "-"].join(" ");
}
