import { type CallScope, type Expression, holds } from "../contract/expression.js";
import { generateOutput } from "../contract/generate.js";
import { type MockResponse, requireValidOutput, type Tool } from "../contract/tool.js";
import { asText, type Json } from "../json.js";
import { errorBody } from "../replies.js";
import { type Change, type Result, type Spelling, succeeded } from "../trace.js";
import type { Answer, Answerer, Question } from "./answerer.js";
import { answerFromRows } from "./collection/actions.js";
import { perform } from "./effects.js";
import type { State } from "./state.js";
import type { World } from "./world.js";

/** A contract's own answer: its first response whose `when` holds, or else generated output. */
export class Mock implements Answerer<Answer> {
  constructor(
    private readonly seed: string,
    private readonly world: World,
    private readonly state: State,
  ) {}

  /** Each effect and the output see the effects before them, so those are tried out on the state and then taken back. */
  answer({ tool, scope }: Question): Answer {
    if (tool.contract.collection) return this.fromRows(tool, scope);
    const response = responseTo(tool, scope);
    if (!response?.effects.length) return { result: this.resultOf(response, tool, scope) };
    const changes: Change[] = [];
    try {
      perform(response.effects, { scope, revision: tool.revision }, this.state, changes);
      return { result: this.resultOf(response, tool, scope), changes };
    } finally {
      this.state.undo(changes);
    }
  }

  /** What the tool would say of this scope, with no effect. */
  read(tool: Tool, scope: CallScope): Result {
    if (tool.contract.collection) return this.fromRows(tool, scope).result;
    return this.resultOf(responseTo(tool, scope), tool, scope);
  }

  private fromRows(tool: Tool, scope: CallScope): Answer {
    const usual = this.resultOf(responseTo(tool, scope), tool, scope);
    return succeeded(usual) ? answerFromRows(tool, scope, usual, this.world) : { result: usual };
  }

  private resultOf(response: MockResponse | undefined, tool: Tool, scope: CallScope): Result {
    if (!response) return { status: 200, output: this.outputOf(undefined, tool, scope) };
    const { error, body, headers } = response;
    const declares = response.status !== undefined || headers !== undefined || body !== undefined;
    const status = error?.status ?? response.status ?? (declares ? tool.contract.http?.status : undefined) ?? 200;
    const sentWith = (output: Json): Spelling | undefined => headers && { headers: headers({ ...scope, output }) };
    if (status >= 400 && !body && !response.output) {
      const output = errorBody(status, error?.message && asText(error.message(scope)));
      return { status, output, ...(headers && { declared: sentWith(output) }) };
    }
    const output = body
      ? body(scope)
      : status < 300
        ? this.outputOf(response.output, tool, scope)
        : (response.output?.(scope) ?? "");
    if (!declares) return { status, output };
    const sent = sentWith(output);
    const mediaType = sent?.headers?.["content-type"];
    const isText = typeof output === "string" && (body || status >= 300 || (mediaType && !/json/i.test(mediaType)));
    return { status, output, declared: { ...sent, ...(isText && { text: true }) } };
  }

  private outputOf(template: Expression | undefined, tool: Tool, scope: CallScope): Json {
    const { tool_name, output_schema } = tool.contract;
    if (!template) {
      const { clockMs } = this.world;
      const key = { seed: this.seed, tool: tool_name, input: scope.input, clockMs, revision: tool.revision };
      return output_schema ? generateOutput(output_schema, tool.checkOutput, key) : { ok: true };
    }
    return requireValidOutput(tool, template(scope));
  }
}

function responseTo({ responses }: Tool, scope: CallScope): MockResponse | undefined {
  return responses.find(({ when }) => !when || holds(when(scope)));
}
