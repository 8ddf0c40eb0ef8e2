import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { cached } from "../../core/collections.js";
import { handlerParts } from "../../core/contract/handler.js";
import type { Contract } from "../../core/contract/schema.js";
import type { Answer, Answerer, Question } from "../../core/engine/answerer.js";
import type { StateSoFar } from "../../core/engine/state.js";
import { SandboxError } from "../../core/errors.js";
import { asText } from "../../core/json.js";
import { errorBody } from "../../core/replies.js";
import { Pool } from "./pool.js";

const DEFAULT_LIMIT_MS = 10_000;

/** Tools in code. */
export class Handlers implements Answerer {
  /** Python has one for each folder, since it knows a module only by its name. */
  private readonly pools = new Map<string, Pool>();

  async answer(question: Question): Promise<Answer> {
    const { state, staleState } = question;
    const startedMs = performance.now();
    const { result, changes, author } = await this.run(question, state as StateSoFar);
    const took_ms = Math.round(performance.now() - startedMs);
    const stale = staleState && (await this.run(question, staleState));
    const authors = stale ? [author, stale.author] : [author];
    return { result: { ...result, handler: { took_ms, stale: stale?.result } }, changes, authors };
  }

  async close(): Promise<void> {
    for (const pool of this.pools.values()) pool.close();
  }

  private async run(
    { tool, scope: { input, id, now } }: Question,
    state: StateSoFar,
  ): Promise<Answer & { author: string }> {
    const { tool_name, handler = "", handler_timeout_ms = DEFAULT_LIMIT_MS }: Contract = tool.contract;
    const { file, name } = handlerParts(handler);
    // Stack traces name a file by its real path.
    const call = { file: realpathSync(file), name, input, id, now };
    const folder = /\.py$/i.test(file) ? dirname(call.file) : "";
    const pool = cached(this.pools, folder, () => new Pool(folder ? "python" : "javascript"));
    const said = await pool.using(state, (process) => process.call(call, state, handler_timeout_ms));

    const { output = null, changes, failed, line = 1 } = said;
    const author = `${file}:${line}`;
    const isError = Number.isInteger(failed?.status) && /^[45]\d\d$/.test(String(failed?.status));
    const error = said.error ?? (failed && !isError && "fail takes a status from 400 to 599, and then a message");
    if (error) throw new SandboxError("handler_failed", `The handler of ${tool_name} failed at ${author}: ${error}`);
    if (!failed) return { result: { status: 200, output }, changes, author };
    return {
      result: { status: failed.status, output: errorBody(failed.status, asText(failed.message) || undefined) },
      author,
    };
  }
}
