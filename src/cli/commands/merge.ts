import { existsSync, realpathSync } from "node:fs";
import type { Command } from "commander";
import { withStore, withWritableStore } from "../../app/lookup.js";
import { onFile } from "../../config/files.js";
import { UserError } from "../../core/errors.js";
import { plural } from "../../core/words.js";
import type { ArchivedRun } from "../../evidence/archive.js";
import { safe } from "../../report/terminal.js";
import { randomHex } from "../../runner/ids.js";
import { planRun } from "../../runner/plan.js";
import { planDifference } from "../../runner/shard.js";
import type { StoredShard } from "../../store/shards.js";
import type { Store } from "../../store/store.js";
import type { Io } from "../output/print.js";
import { addReportOptions, type ReportOptions, reportRun } from "../output/reports.js";

interface ShardFile extends StoredShard {
  path: string;
  run: Omit<ArchivedRun, "attempts">;
}

const MAX_LISTED = 20;

export function define(command: Command, io: Io): void {
  command.description("join the stores of shards into one run").argument("<db...>", "the store of each shard");
  addReportOptions(command).action((given, options) => merge(io, given, options));
}

async function merge(io: Io, given: string[], options: ReportOptions): Promise<void> {
  const paths = [...new Map(given.map((path) => [onFile(path, () => realpathSync(path)), path])).entries()];
  const target = existsSync(options.db) && realpathSync(options.db);
  if (paths.some(([real]) => real === target))
    throw new UserError(`${options.db} cannot be merged into itself. Name a new store with --db`);
  const shards: ShardFile[] = [];
  for (const [, path] of paths) shards.push(...(await withStore(path, shardsIn)));
  refuseMisfits(shards);

  await withWritableStore(options.db, async (store) => {
    const runId = (await runAwaiting(shards, store)) ?? (await planWholeRun(shards, store));
    for (const [, path] of paths) {
      const own = shards.filter((shard) => shard.path === path);
      await store.absorb(path, own, runId);
    }
    const merged = (await store.shards.list()).filter(({ run_id }) => run_id === runId);
    await reportRun(io, (await store.runs.read(runId)) as ArchivedRun, store, options, notes(shards, merged));
  });
}

async function shardsIn(store: Store): Promise<ShardFile[]> {
  const found: ShardFile[] = [];
  for (const shard of await store.shards.list()) {
    if (shard.run_id !== shard.shard_id) continue;
    const { attempts: _, ...run } = (await store.runs.read(shard.run_id)) as ArchivedRun;
    found.push({ ...shard, path: store.path, run });
  }
  if (found.length > 0) return found;
  throw new UserError(`${store.path}: there is no shard in this store. Give those that toolquake run --shard wrote`);
}

function refuseMisfits(shards: ShardFile[]): void {
  const name = ({ path, part, plan }: ShardFile): string => `${path} (shard ${part}/${plan.shards})`;
  const first = shards[0] as ShardFile;
  const byPart = new Map<number, ShardFile>();
  for (const shard of shards) {
    const difference = planDifference(first.plan, shard.plan);
    if (difference)
      throw new UserError(
        `${name(first)} and ${name(shard)} are not of one run: ${difference}. Run every shard with the same files and flags, each with a new --db`,
      );
    const twin = byPart.get(shard.part) ?? shard;
    if (twin.shard_id !== shard.shard_id)
      throw new UserError(
        `${name(twin)} and ${name(shard)} are two runs of one shard. Give only one, from a store of its own`,
      );
    byPart.set(shard.part, shard);
  }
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
  const listed = `${missing.slice(0, MAX_LISTED).join(", ")}${missing.length > MAX_LISTED ? " and more" : ""}`;
  const earlier = merged.length - new Set(given.map(({ part }) => part)).size;
  const agents = [...new Set(given.map(({ run }) => run.agent))];
  return [
    `Merged ${merged.length} of ${plural(total, "shard")}${earlier > 0 ? `, ${earlier} of them before` : ""}.`,
    ...(missing.length > 0 ? [`Missing, and so NOT_RUN: shard ${listed}. Merge into this store again to add it.`] : []),
    ...(agents.length > 1 ? [safe(`warning: the shards name different agents: ${agents.join(", ")}`)] : []),
  ];
}
