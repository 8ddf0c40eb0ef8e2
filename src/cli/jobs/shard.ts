import { InvalidArgumentError, Option } from "commander";
import { UserError } from "../../core/errors.js";
import { MAX_ATTEMPTS, planRun, type Runnable } from "../../runner/plan.js";
import { shardPlan, shareOf } from "../../runner/shard.js";
import type { Job } from "./running.js";

export interface ShardOptions {
  shard?: { part: number; shards: number };
  seed?: string;
  repeat: number;
}

export function shardOption(): Option {
  return new Option("--shard <i/n>", "run only the Ith of N parts, to be joined by merge; needs --seed").argParser(
    (text) => {
      const [, part = 0, shards = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.map(Number) ?? [];
      if (part >= 1 && part <= shards && shards <= MAX_ATTEMPTS) return { part, shards };
      throw new InvalidArgumentError("Give I/N with I from 1 to N, as in 1/3.");
    },
  );
}

/** The attempts that this process makes: all, or those of its shard. */
export function planShare(scenarios: Runnable[], seed: string, options: ShardOptions): Pick<Job, "tasks" | "shard"> {
  const tasks = planRun(scenarios, seed, options.repeat);
  if (!options.shard) return { tasks };
  if (options.seed === undefined) throw new UserError("--shard needs --seed, and the same one for every shard");
  const { part, shards } = options.shard;
  return {
    tasks: shareOf(tasks, part, shards),
    shard: { part, plan: shardPlan(scenarios, seed, options.repeat, shards) },
  };
}
