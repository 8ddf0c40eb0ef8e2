import type { Effect } from "../contract/effect.js";
import { type CallScope, holds } from "../contract/expression.js";
import { generateOutput } from "../contract/generate.js";
import { listViolations } from "../contract/json-schema.js";
import type { Tool } from "../contract/tool.js";
import { SandboxError } from "../errors.js";
import { asText } from "../json.js";
import { errorBody } from "../replies.js";
import type { Result } from "../trace.js";

export interface Occasion {
  seed: string;
  clockMs: number;
  /** Applies effects to the state in the scope. */
  perform(effects: Effect[]): void;
}

/** The contract's own answer: its first response whose `when` holds, or else generated output. */
export function mockAnswer(tool: Tool, scope: CallScope, { seed, clockMs, perform }: Occasion): Result {
  const { tool_name, output_schema } = tool.contract;
  const response = tool.responses.find(({ when }) => !when || holds(when(scope)));
  if (response) perform(response.effects);

  if (response?.error) {
    const { status, message } = response.error;
    return { status, output: errorBody(status, message && asText(message(scope))) };
  }
  if (!response?.output) {
    const occasion = { seed, tool: tool_name, input: scope.input, clockMs };
    return {
      status: 200,
      output: output_schema ? generateOutput(output_schema, tool.checkOutput, occasion) : { ok: true },
    };
  }
  const output = response.output(scope);
  const broken = listViolations(tool.checkOutput(output));
  if (broken) {
    const remedy = "Mend the contract's response or its output_schema.";
    throw new SandboxError(
      "bad_output",
      `The mock output of ${tool_name} breaks its output_schema: ${broken}. ${remedy}`,
    );
  }
  return { status: 200, output };
}
