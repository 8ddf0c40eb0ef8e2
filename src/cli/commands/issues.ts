import { join } from "node:path";
import type { Command } from "commander";
import { groupBy } from "../../core/collections.js";
import type { ArchivedRun } from "../../grading/archive.js";
import { type Cause, causeKey, causeOf } from "../../grading/cause.js";
import type { ComparedRun } from "../../grading/comparison/conditions.js";
import { RUNS_RUNNING, streaksOf } from "../../grading/issues/streaks.js";
import { type Draft, draftOf, type Failure } from "../../report/issue/draft.js";
import type { GitHub, GitHubIssue } from "../../report/issue/github.js";
import { type Marker, markerIn } from "../../report/issue/marker.js";
import { redactor } from "../../report/issue/secrets.js";
import { safe } from "../../report/terminal.js";
import type { Store } from "../../store/store.js";
import { withStore } from "../../wiring/lookup.js";
import { sourcesOf } from "../../wiring/sources.js";
import { addGitHubOptions, chooseGitHub, type GitHubOptions } from "../options/github.js";
import { dbOption, jsonOption } from "../options/setting.js";
import { print, writeFile } from "../output/print.js";

interface IssuesOptions extends GitHubOptions {
  db: string;
  out?: string;
  json?: boolean;
}

interface Filing {
  number: number;
  url: string;
  state: string;
  /** False where it was there already. */
  created: boolean;
}

const MAX_RUNS = 200;

export function define(command: Command): void {
  command
    .description(`draft or file an issue for each failure that came in ${RUNS_RUNNING} runs running`)
    .option("--out <folder>", "write one Markdown file for each (default: print them)");
  addGitHubOptions(command, "file them there, once for each cause")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action(issues);
}

async function issues(options: IssuesOptions): Promise<void> {
  const github = chooseGitHub(options, "write");
  await withStore(options.db, async (store) => {
    const drafts = await draftsIn(store);
    const filed = github && drafts.length > 0 ? await markedIssues(github) : [];
    const results = [];
    for (const draft of drafts) {
      const { marker, ...shown } = draft;
      const file =
        options.out === undefined ? null : join(options.out, `${marker.check_id}-${marker.cause.slice(0, 8)}.md`);
      if (file) writeFile(file, markdownOf(draft));
      const filing = github ? await fileOnce(draft, filed, github) : null;
      if (filing) await store.issues.tie(options.github as string, filing.number, marker.ties);
      // At once, since a later request may fail.
      if (!options.json) console.log(linesOf(draft, file, filing).join("\n"));
      results.push({ ...shown, scenarios: marker.ties.map(({ scenario }) => scenario), file, github: filing });
    }
    if (options.json || drafts.length === 0)
      print(options, { issues: results }, () => [
        `No failure that is worth an issue came in ${RUNS_RUNNING} runs running.`,
      ]);
  });
}

async function draftsIn(store: Store): Promise<Draft[]> {
  const failures: Failure[] = [];
  for (const streak of await streaksOf(newestRuns(store))) {
    const [{ run, attempt }] = streak.sightings;
    const sources = sourcesOf(run, store);
    const trace = await sources.traceOf(attempt);
    if (!trace) continue;
    failures.push({
      ...streak,
      trace,
      cause: causeOf([streak.check], trace.calls) as Cause,
      replay: sources.replayOf(attempt),
    });
  }
  const redact = redactor(process.env);
  const byCause = [...groupBy(failures, ({ cause }) => causeKey(cause)).values()] as [Failure, ...Failure[]][];
  return Promise.all(byCause.map((own) => draftOf(own, redact)));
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

async function fileOnce({ marker, title, body, labels }: Draft, filed: Marked[], github: GitHub): Promise<Filing> {
  // Under random faults, the fault nearest to one bug changes from run to run.
  const covers = ({ state, marker: { check_id, ties } }: Marked): boolean =>
    state === "open" &&
    check_id === marker.check_id &&
    marker.ties.every(({ scenario }) => ties.some((tie) => tie.scenario === scenario));
  const known = filed.find((issue) => issue.marker.cause === marker.cause) ?? filed.find(covers);
  const { number, html_url, state } = known ?? (await github.create({ title, body, labels }));
  return { number, url: html_url, state, created: !known };
}

function markdownOf({ title, body }: Draft): string {
  return `# ${title}\n\n${body}`;
}

function linesOf(draft: Draft, file: string | null, filing: Filing | null): string[] {
  if (!file && !filing) return [markdownOf(draft)];
  const standing = filing?.created ? "Filed" : filing?.state === "open" ? "Filed before" : "Closed, and it still fails";
  return [file && `Wrote ${file}`, filing && `${standing}: #${filing.number} ${draft.title}  ${filing.url}`].flatMap(
    (line) => (line ? safe(line) : []),
  );
}
