import { join } from "node:path";
import type { Command } from "commander";
import { withStore } from "../../app/lookup.js";
import { sourcesOf } from "../../app/sources.js";
import { writeFile } from "../../app/write-file.js";
import { type Cause, causeKey, causeOf } from "../../checks/cause.js";
import { groupBy } from "../../core/collections.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import { draftOf, type Failure, type IssueDraft } from "../../report/issue/draft.js";
import { type Marker, markerIn } from "../../report/issue/marker.js";
import { redactor } from "../../report/issue/secrets.js";
import { safe } from "../../report/terminal.js";
import type { GitHub, GitHubIssue } from "../../senders/github.js";
import type { ComparedRun } from "../../statistics/comparison/conditions.js";
import { RUNS_IN_A_ROW, streaksOf } from "../../statistics/streaks.js";
import type { Store } from "../../store/store.js";
import { addGitHubOptions, chooseGitHub, type GitHubOptions } from "../options/github.js";
import { dbOption, jsonOption } from "../options/setting.js";
import { type Io, type Printing, print } from "../output/print.js";

interface IssuesOptions extends GitHubOptions, Printing {
  db: string;
  out?: string;
}

interface Filing {
  number: number;
  url: string;
  state: string;
  /** False where it was there already. */
  created: boolean;
}

const MAX_RUNS = 200;

export function define(command: Command, io: Io): void {
  command
    .description(`draft or file an issue for each failure that came in ${RUNS_IN_A_ROW} runs in a row`)
    .option("--out <folder>", "write one Markdown file for each (default: print them)");
  addGitHubOptions(command, "file them there, once for each cause")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((options) => issues(io, options));
}

async function issues(io: Io, options: IssuesOptions): Promise<void> {
  const github = chooseGitHub(io, options, "write");
  await withStore(options.db, async (store) => {
    const drafts = await draftsIn(store);
    const filed = github && drafts.length > 0 ? await markedIssues(github) : [];
    const results = [];
    for (const draft of drafts) {
      const { marker, runs, ...shown } = draft;
      const file =
        options.out === undefined ? null : join(options.out, `${marker.check_id}-${marker.cause.slice(0, 8)}.md`);
      if (file) writeFile(file, markdownOf(draft));
      const filing = github ? await fileOnce(draft, filed, github) : null;
      if (filing) await store.issues.tie(options.github as string, filing.number, marker.ties, runs);
      // At once, since a later request may fail.
      if (!options.json) print(io, options, null, () => linesOf(draft, file, filing));
      results.push({ ...shown, scenarios: marker.ties.map(({ scenario }) => scenario), file, github: filing });
    }
    if (options.json || drafts.length === 0)
      print(io, options, { issues: results }, () => [
        `No failure that is worth an issue came in ${RUNS_IN_A_ROW} runs in a row.`,
      ]);
  });
}

async function draftsIn(store: Store): Promise<(IssueDraft & { runs: string[] })[]> {
  const failures: Failure[] = [];
  for (const streak of await streaksOf(newestRuns(store))) {
    const [{ run, attempt }] = streak.sightings;
    const sources = sourcesOf(run, store);
    const trace = await sources.traceOf(attempt);
    if (!trace) continue;
    const cause = causeOf([streak.check], trace.calls) as Cause;
    failures.push({ ...streak, trace, cause, replay: sources.replayOf(attempt) });
  }
  const redact = redactor(process.env);
  const byCause = [...groupBy(failures, ({ cause }) => causeKey(cause)).values()] as [Failure, ...Failure[]][];
  return Promise.all(
    byCause.map(async (own) => ({
      ...(await draftOf(own, redact)),
      runs: [...new Set(own.flatMap(({ sightings }) => sightings.map(({ run }) => run.run_id)))],
    })),
  );
}

async function* newestRuns(store: Store): AsyncGenerator<ComparedRun> {
  for (const { run_id } of await store.runs.list(MAX_RUNS))
    yield store.runs.withConditions((await store.runs.read(run_id)) as ArchivedRun);
}

type Marked = Omit<GitHubIssue, "body"> & { marker: Marker };

async function markedIssues(github: GitHub): Promise<Marked[]> {
  const marked: Marked[] = [];
  for await (const { body, ...issue } of github.issues()) {
    const marker = markerIn(body ?? "");
    if (marker) marked.push({ ...issue, marker });
  }
  return marked;
}

async function fileOnce({ marker, title, body, labels }: IssueDraft, filed: Marked[], github: GitHub): Promise<Filing> {
  // Under random faults, the fault nearest to one bug changes from run to run.
  const covers = ({ state, marker: { check_id, ties } }: Marked): boolean =>
    state === "open" &&
    check_id === marker.check_id &&
    marker.ties.every(({ scenario }) => ties.some((tie) => tie.scenario === scenario));
  const known = filed.find((issue) => issue.marker.cause === marker.cause) ?? filed.find(covers);
  const { number, html_url, state } = known ?? (await github.create({ title, body, labels }));
  return { number, url: html_url, state, created: !known };
}

function markdownOf({ title, body }: IssueDraft): string {
  return `# ${title}\n\n${body}`;
}

function linesOf(draft: IssueDraft, file: string | null, filing: Filing | null): string[] {
  if (!file && !filing) return [markdownOf(draft)];
  const standing = filing?.created ? "Filed" : filing?.state === "open" ? "Filed before" : "Closed, and it still fails";
  return [file && `Wrote ${file}`, filing && `${standing}: #${filing.number} ${draft.title}  ${filing.url}`].flatMap(
    (line) => (line ? safe(line) : []),
  );
}
