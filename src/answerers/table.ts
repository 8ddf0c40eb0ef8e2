import type { Contract } from "../core/contract/schema.js";
import { type AnswerSource, sourceOf } from "../core/contract/source.js";
import type { Answer, Answerer, Client, Question } from "../core/engine/answerer.js";
import { SandboxError } from "../core/errors.js";
import { deeperThan, sameJson } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import { Upstreams } from "./upstream/upstreams.js";

/** The answerers that the local files name. No other is ever asked, whatever a stored setup says. */
export class LocalAnswerers implements Answerer {
  private readonly bySource: Record<AnswerSource, Answerer> = { upstream: new Upstreams() };
  private readonly local: Map<string, Contract>;

  constructor(contracts: Contract[]) {
    this.local = new Map(contracts.map((contract) => [contract.tool_name, contract]));
  }

  async answer(question: Question, client?: Client): Promise<Answer> {
    const { contract } = question.tool;
    const source = sourceOf(contract) as AnswerSource;
    if (!sameJson(this.local.get(contract.tool_name)?.[source], contract[source])) {
      const detail = `This trace's ${source} for ${contract.tool_name} is not the one in the local files. Use a new trace id.`;
      throw new SandboxError(`${source}_not_allowed`, detail, 502);
    }
    const answer = await this.bySource[source].answer(question, client);
    if (deeperThan(answer.result.output, MAX_JSON_DEPTH))
      throw new SandboxError(
        "json_too_deep",
        `The ${source}'s reply is nested over the limit of ${MAX_JSON_DEPTH} deep.`,
        502,
      );
    // Through JSON, so that the engine sees just what a replay will.
    return JSON.parse(JSON.stringify(answer));
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.bySource).map((answerer) => answerer.close?.()));
  }
}
