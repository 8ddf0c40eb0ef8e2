import { existsSync, realpathSync } from "node:fs";
import type { Command } from "commander";
import { withStore, withWritableStore } from "../../app/lookup.js";
import { onFile } from "../../config/files.js";
import { UserError } from "../../core/errors.js";
import { listed, plural } from "../../core/words.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import { safe } from "../../report/terminal.js";
import { randomHex } from "../../runner/ids.js";
import { planRun } from "../../runner/plan.js";
import { planDifference } from "../../runner/shard.js";
import { isServer } from "../../store/location.js";
import type { StoredShard } from "../../store/shards.js";
import type { Store } from "../../store/store.js";
import { type Io, print } from "../output/print.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";

interface ShardFile extends StoredShard {
  path: string;
  run: Omit<ArchivedRun, "attempts">;
}

const MAX_LISTED = 20;

export function define(command: Command, io: Io): void {
  command
    .description("join shards into one run, or move a store to PostgreSQL")
    .argument("<db...>", "the store of each shard");
  addReportOptions(command).action((given, options) => merge(io, given, options));
}

async function merge(io: Io, given: string[], options: ReportOptions): Promise<void> {
  if (given.some(isServer))
    throw new UserError("merge reads files, and --db names where they go. Run each shard with a file as its --db");
  const paths = [...new Map(given.map((path) => [onFile(path, () => realpathSync(path)), path])).entries()];
  const target = existsSync(options.db) && realpathSync(options.db);
  if (paths.some(([real]) => real === target))
    throw new UserError(`${options.db} cannot be merged into itself. Name a new store with --db`);
  const files = paths.map(([, path]) => path);
  const byFile: ShardFile[][] = [];
  for (const path of files) byFile.push(await withStore(path, shardsIn));
  const shards = byFile.flat();
  // A store that has been in use for long may hold the shards of many runs, or none.
  if (isServer(options.db) && (shards.length === 0 || (files.length === 1 && misfitIn(shards))))
    return move(io, files, options);
  const bare = files.find((_, index) => byFile[index]?.length === 0);
  if (bare)
    throw new UserError(`${bare}: there is no shard in this store. Give those that toolquake run --shard wrote`);
  const misfit = misfitIn(shards);
  if (misfit) throw new UserError(misfit);

  await withWritableStore(options.db, async (store) => {
    const runId = await store.transaction(async (store) => {
      const runId = (await runAwaiting(shards, store)) ?? (await planWholeRun(shards, store));
      for (const [index, path] of files.entries())
        await store.absorb(path, { runId, shards: byFile[index]?.map(({ run_id }) => run_id) ?? [] });
      return runId;
    });
    const merged = (await store.shards.list()).filter(({ run_id }) => run_id === runId);
    await reportRun(io, (await store.runs.read(runId)) as ArchivedRun, store, options, notes(shards, merged));
  });
}

async function move(io: Io, files: string[], options: ReportOptions): Promise<void> {
  await withWritableStore(options.db, async (store) => {
    await store.transaction(async (store) => {
      for (const path of files) await store.absorb(path);
    });
    print(io, options, { copied: files, db: store.path }, () => [
      safe(`Copied all of ${listed(files)} into ${store.path}.`),
    ]);
  });
}

async function shardsIn(store: Store): Promise<ShardFile[]> {
  const found: ShardFile[] = [];
  for (const shard of await store.shards.list()) {
    if (shard.run_id !== shard.shard_id) continue;
    const { attempts: _, ...run } = (await store.runs.read(shard.run_id)) as ArchivedRun;
    found.push({ ...shard, path: store.path, run });
  }
  return found;
}

function misfitIn(shards: ShardFile[]): string | undefined {
  const name = ({ path, part, plan }: ShardFile): string => `${path} (shard ${part}/${plan.shards})`;
  const first = shards[0] as ShardFile;
  const byPart = new Map<number, ShardFile>();
  for (const shard of shards) {
    const difference = planDifference(first.plan, shard.plan);
    if (difference)
      return `${name(first)} and ${name(shard)} are not of one run: ${difference}. Run every shard with the same files and flags, each with a new --db`;
    const twin = byPart.get(shard.part) ?? shard;
    if (twin.shard_id !== shard.shard_id)
      return `${name(twin)} and ${name(shard)} are two runs of one shard. Give only one, from a store of its own`;
    byPart.set(shard.part, shard);
  }
  return undefined;
}

/** The merged run that has some of these shards, else the newest of their plan, if it has room for them all. */
async function runAwaiting(shards: ShardFile[], store: Store): Promise<string | undefined> {
  const here = await store.shards.list();
  const known = here.find(({ shard_id }) => shards.some((shard) => shard.shard_id === shard_id));
  const { plan } = shards[0] as ShardFile;
  const home = known ?? here.find((other) => other.run_id !== other.shard_id && !planDifference(plan, other.plan));
  const inTheWay = (other: StoredShard): boolean =>
    shards.some(({ shard_id, part }) =>
      other.run_id === home?.run_id ? other.part === part && other.shard_id !== shard_id : other.shard_id === shard_id,
    );
  const blocker = known && known.run_id === known.shard_id ? known : here.find(inTheWay);
  if (!blocker) return home?.run_id;
  if (!known) return undefined;
  throw new UserError(
    `${store.path} has shard ${blocker.part}/${plan.shards} from another run or merge already. Merge into a new store, with --db`,
  );
}

/** Every attempt is `NOT_RUN` until its shard comes. */
async function planWholeRun(shards: ShardFile[], store: Store): Promise<string> {
  const { run, plan } = shards.reduce((a, b) => (b.run.started_at < a.run.started_at ? b : a));
  const runnables = plan.scenarios.map((scenario) => ({ scenario }));
  const facts = { ...run, run_id: randomHex() };
  await store.ledger.plan(facts, randomHex(), planRun(runnables, plan.seed, plan.repeat));
  return facts.run_id;
}

function notes(given: ShardFile[], merged: StoredShard[]): string[] {
  const total = given[0]?.plan.shards ?? 0;
  const present = new Set(merged.map(({ part }) => part));
  const missing = Array.from({ length: total }, (_, index) => index + 1).filter((part) => !present.has(part));
  const parts = `${missing.slice(0, MAX_LISTED).join(", ")}${missing.length > MAX_LISTED ? " and more" : ""}`;
  const earlier = merged.length - new Set(given.map(({ part }) => part)).size;
  const agents = [...new Set(given.map(({ run }) => run.agent))];
  return [
    `Merged ${merged.length} of ${plural(total, "shard")}${earlier > 0 ? `, ${earlier} of them before` : ""}.`,
    ...(missing.length > 0 ? [`Missing, and so NOT_RUN: shard ${parts}. Merge into this store again to add it.`] : []),
    ...(agents.length > 1 ? [safe(`warning: the shards name different agents: ${agents.join(", ")}`)] : []),
  ];
}
