import type { Command } from "commander";
import { lookUp, withStoreOr } from "../../../app/lookup.js";
import { sourcesOf } from "../../../app/sources.js";
import { UserError } from "../../../core/errors.js";
import { type KeyValues, storedValue } from "../../../core/trace-keys.js";
import { columns } from "../../../report/columns.js";
import { runLines } from "../../../report/run.js";
import { colorsFor, excerpt, safe, toTheSecond } from "../../../report/terminal.js";
import { printable } from "../../../store/location.js";
import type { RunSummary } from "../../../store/runs.js";
import type { TraceSummary } from "../../../store/traces.js";
import { dbOption, integerFrom, jsonOption, repeated } from "../../options/setting.js";
import { type Io, type Printing, print } from "../../output/print.js";
import { showTrace } from "./trace.js";

interface ShowOptions extends Printing {
  db: string;
  limit: number;
  clusters?: boolean;
  where?: string[];
}

export function define(command: Command, io: Io): void {
  command
    .description("list traces and runs, or show one")
    .argument("[id]", "an id, the start of one, or an exported trace")
    .option("--limit <number>", "how many of each to list", integerFrom(1), 20)
    .option("--clusters", "group the failing traces by cause, most frequent first")
    .option("--where <key=value>", "list the traces with this value of a --trace-key; repeatable", repeated)
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((id, options) => show(io, id, options));
}

async function show(io: Io, id: string | undefined, options: ShowOptions): Promise<void> {
  if (options.clusters && id !== undefined) throw new UserError("--clusters reads the whole store, so give no id");
  if (options.where && (options.clusters || id !== undefined))
    throw new UserError("--where chooses among the traces that are listed, so give no id and no --clusters");
  if (options.clusters) return (await import("./clusters.js")).showClusters(io, options);
  if (id === undefined) return list(io, options);
  const colors = colorsFor(io.stdout);
  await lookUp(id, options.db, {
    trace: (trace) => showTrace(io, trace, options),
    async run(run, store) {
      const lines = options.json ? [] : await runLines(run, sourcesOf(run, store), colors);
      print(io, options, run, () => lines);
    },
  });
}

async function list(io: Io, options: ShowOptions): Promise<void> {
  const [{ limit }, db] = [options, printable(options.db)];
  const where = options.where?.map(keyValueFrom);
  const [page, someRuns] = await withStoreOr(
    options.db,
    (store) => Promise.all([store.traces.list({ limit, where }), where ? [] : store.runs.list(limit + 1)]),
    () => [{ traces: [], next_cursor: null }, []],
  );
  const [{ traces }, runs] = [page, someRuns.slice(0, limit)];
  print(io, options, { traces, runs }, ({ dim }) => {
    if (where && traces.length === 0) return [safe(`No trace in ${db} has ${options.where?.join(" and ")}.`)];
    if (traces.length + runs.length === 0)
      return [`There are no traces in ${safe(db)} yet. Start toolquake serve, and call a tool.`];
    const table = (heads: string[], rows: string[][]): string =>
      rows.length > 0 ? columns([heads.map((head) => head && dim(head)), ...rows]).join("\n") : "";
    const tables = [
      table(["TRACE", "STARTED", "CALLS", "WITH FAULTS", ""], traces.map(traceRow)),
      table(["RUN", "STARTED", "PLANNED", "PASS", "FAIL", "AGENT", ""], runs.map(runRow)),
    ];
    const more = page.next_cursor !== null || someRuns.length > limit;
    return [tables.filter(Boolean).join("\n\n"), ...(more ? ["There are more: raise --limit."] : [])];
  });
}

/** The key may be written as `--trace-key` has it. */
function keyValueFrom(text: string): KeyValues[number] {
  const [, name, value = ""] = /^(?:header:|baggage:)?([^=]+)=(.*)$/is.exec(text) ?? [];
  if (!name) throw new UserError("--where takes KEY=VALUE, as in X-Session-Id=s-42");
  return [name.trim().toLowerCase(), storedValue(name.trim(), value)];
}

function traceRow({ trace_id, started_at, calls, faulted_calls, replay_of }: TraceSummary): string[] {
  const note = replay_of ? `replay of ${replay_of}` : "";
  return [trace_id, toTheSecond(started_at), ...[calls, faulted_calls].map(String), note];
}

function runRow({ run_id, started_at, planned, passed, failed, agent, state }: RunSummary): string[] {
  return [run_id, toTheSecond(started_at), ...[planned, passed, failed].map(String), excerpt(agent, 40), state ?? ""];
}
