import type { Command } from "commander";
import { withStore } from "../../app/lookup.js";
import { DAY_MS } from "../../app/retention.js";
import { UserError } from "../../core/errors.js";
import { listed, plural } from "../../core/words.js";
import type { Pruning } from "../../store/prune.js";
import { dbOption, integerFrom, jsonOption, numberFrom } from "../options/setting.js";
import { type Io, type Printing, print } from "../output/print.js";

interface PruneOptions extends Printing, Pick<Pruning, "keep" | "dryRun"> {
  db: string;
  olderThanDays?: number;
  compact?: boolean;
}

export function define(command: Command, io: Io): void {
  command
    .description("delete old traces, runs and searches")
    .option("--older-than-days <days>", "only those with no call for so long", numberFrom(0))
    .option("--keep <number>", "spare so many of the newest runs, and of the other traces", integerFrom(0))
    .option("--dry-run", "only count them")
    .option("--compact", "then shrink the store, which locks the store meanwhile")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((options) => prune(io, options));
}

async function prune(io: Io, options: PruneOptions): Promise<void> {
  const { db, olderThanDays, keep, dryRun = false, compact } = options;
  if (olderThanDays === undefined && keep === undefined) {
    throw new UserError(
      "say which traces go, with --older-than-days DAYS, --keep NUMBER or both. --keep 0 deletes all",
    );
  }
  const idleSinceMs = olderThanDays === undefined ? undefined : Date.now() - olderThanDays * DAY_MS;
  const { traces, runs, searches } = await withStore(db, async (store) => {
    const pruned = await store.prune({ idleSinceMs, keep, dryRun });
    if (compact && !dryRun) await store.compact();
    return pruned;
  });
  const others = [
    runs > 0 && plural(runs, "run"),
    searches > 0 && `${searches} ${searches > 1 ? "searches" : "search"}`,
  ];
  print(io, options, { traces, runs, ...(searches > 0 && { searches }), dry_run: dryRun }, () => [
    `${dryRun ? "Would delete" : "Deleted"} ${listed([plural(traces, "trace"), ...others.filter((part) => part !== false)])}.`,
  ]);
}
