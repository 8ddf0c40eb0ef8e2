// What the dashboard shows of a search: its report, stored as it goes.

import { messageOf } from "../core/errors.js";
import type { FindingNote, Remark, SearchReport } from "../evidence/search-report.js";
import { countWords, planWords } from "../report/finding.js";
import { withHeartbeat } from "../runner/heartbeat.js";
import type { Reduced, SearchFinding, Snapshot } from "../search/documents.js";
import type { Store } from "../store/store.js";
import type { SearchSettings } from "./search-attempts.js";

interface Recording<T> extends Pick<SearchReport, "command" | "about"> {
  /** Of a search that has come to its end. One that `failed` could not try any fault. */
  outcomeOf(result: T): { findings: SearchFinding[]; remarks?: Remark[]; failed?: boolean };
}

/** Runs a search with settings that also tell the store how it is going. */
export async function withReport<Settings extends SearchSettings, T>(
  { outcomeOf, ...subject }: Recording<T>,
  store: Store,
  settings: Settings,
  search: (watched: Settings) => Promise<T>,
): Promise<T> {
  const started_at = new Date().toISOString();
  let [searchId, attempts, shown] = ["", 0, undefined as (() => Snapshot) | undefined];
  const write = async (changes: Partial<SearchReport> = {}): Promise<void> => {
    if (!searchId) return;
    const { stage, findings } = shown?.() ?? { stage: "running the control", findings: [] };
    const report = { ...subject, started_at, stage, attempts, findings: findings.map(seenSoFar), remarks: [] };
    await store.searches.report(searchId, { ...report, state: "running", ...changes });
  };
  const watched: Settings = {
    ...settings,
    watch(snapshot) {
      shown = snapshot;
    },
    progress: {
      async began(stored) {
        searchId = stored.search_id;
        settings.progress?.began(stored);
        await write();
      },
      attempted(wasStored) {
        attempts++;
        settings.progress?.attempted(wasStored);
      },
    },
  };
  const stopped = (): "stopped" | undefined => (settings.signal?.aborted ? "stopped" : undefined);
  const result = await withHeartbeat(write, () => search(watched)).catch(async (error) => {
    const remarks = [{ title: "It ended with an error", lines: [messageOf(error)] }];
    await write({ state: stopped() ?? "failed", remarks }).catch(() => {});
    throw error;
  });
  const { findings, remarks = [], failed } = outcomeOf(result);
  const state = stopped() ?? (failed ? "failed" : settings.dryRun ? "dry run" : "finished");
  await write({ state, findings: findings.map(noteOf), remarks });
  return result;
}

function seenSoFar({ check, status, plan, scenario, reproduced }: Reduced & { scenario?: string }): FindingNote {
  const counts = reproduced.of > 0 ? `failed ${reproduced.failed} of ${reproduced.of} fresh attempts so far` : "";
  return { check_id: check.check_id, status, reason: check.reason, scenario, under: planWords(plan), counts };
}

function noteOf(finding: SearchFinding): FindingNote {
  const { check_id, status, reason, scenario, trace_id, scenario_file } = finding;
  const words = { under: planWords(finding), counts: countWords(finding) };
  return { check_id, status, reason, scenario, trace_id, scenario_file, ...words };
}
