import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { colorsFor, columns, safe } from "../report/terminal.js";
import { timeline } from "../report/trace.js";
import type { TracePage } from "../store/traces.js";
import { traceFrom, withStore } from "./lookup.js";
import { dbOption, integerFrom, jsonOption } from "./options.js";
import { print } from "./output.js";

interface ShowOptions {
  db: string;
  json?: boolean;
  limit: number;
}

export function define(command: Command): void {
  command
    .description("list traces, or show one as a timeline")
    .argument("[id]", "an id, the start of one, or an exported file")
    .addOption(new Option("--limit <number>", "how many to list").argParser(integerFrom(1)).default(20))
    .addOption(dbOption())
    .addOption(jsonOption())
    .action(show);
}

async function show(id: string | undefined, options: ShowOptions): Promise<void> {
  if (id === undefined) return list(options);
  const trace = await traceFrom(id, options.db);
  print(options, trace, () => timeline(trace, colorsFor(process.stdout)));
}

async function list(options: ShowOptions): Promise<void> {
  const { db, limit } = options;
  const page: TracePage = existsSync(db)
    ? await withStore(db, (store) => store.traces.list({ limit }))
    : { traces: [], next_cursor: null };
  print(options, { traces: page.traces }, () => {
    if (page.traces.length === 0)
      return [`There are no traces in ${safe(db)} yet. Start toolquake serve, and call a tool.`];
    const rows = page.traces.map(({ trace_id, started_at, calls, faulted_calls, replay_of }) => [
      trace_id,
      started_at.replace(/\.\d+Z$/, "Z"),
      String(calls),
      String(faulted_calls),
      replay_of ? `replay of ${replay_of}` : "",
    ]);
    const heads = ["TRACE", "STARTED", "CALLS", "WITH FAULTS", ""].map(
      (head) => head && colorsFor(process.stdout).dim(head),
    );
    return [...columns([heads, ...rows]), ...(page.next_cursor === null ? [] : ["There are more: raise --limit."])];
  });
}
