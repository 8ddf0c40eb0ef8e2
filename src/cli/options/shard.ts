import { InvalidArgumentError, Option } from "commander";
import type { RunRequest } from "../../app/run.js";
import { UserError } from "../../core/errors.js";
import { MAX_ATTEMPTS, type Runnable } from "../../runner/plan.js";
import { shardPlan, shareOf } from "../../runner/shard.js";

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

/** The request with only the attempts of this process's shard. */
export function ownShare(
  request: RunRequest,
  scenarios: Runnable[],
  { shard, seed, repeat }: ShardOptions,
): RunRequest {
  if (!shard) return request;
  if (seed === undefined) throw new UserError("--shard needs --seed, and the same one for every shard");
  const { part, shards } = shard;
  return {
    ...request,
    tasks: shareOf(request.tasks, part, shards),
    shard: { part, plan: shardPlan(scenarios, seed, repeat, shards) },
  };
}
