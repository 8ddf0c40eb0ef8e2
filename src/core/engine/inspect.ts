import { requireValidOutput, type Tool } from "../contract/tool.js";
import { withoutUnknownFields } from "../contract/unknown-fields.js";
import { asSandboxError, type SandboxError } from "../errors.js";
import { originOf, type Result, type Warning } from "../trace.js";
import type { Answer } from "./answerer.js";

const MAX_UNKNOWN_FIELDS = 20;

/** An output of the user's own code that breaks the schema is refused, as a mock's is. */
export function unlessInvalid(answer: Answer, tool: Tool): Answer | SandboxError {
  const results = [answer.result, answer.result.handler?.stale];
  try {
    for (const [at, author] of answer.authors?.entries() ?? [])
      if (results[at]?.status === 200) requireValidOutput(tool, results[at].output, author);
    return answer;
  } catch (error) {
    return asSandboxError(error);
  }
}

/** Holds a result from outside the engine against the contract. `passed` is what may go on to the agent. */
export function inspect(result: Result, tool: Tool): { passed: Result; warnings: Warning[] } {
  const { output_schema, quarantine_unknown_fields } = tool.contract;
  const { failure, took_ms } = originOf(result) ?? {};
  if (failure) {
    const message =
      failure === "timeout" ? `the real service did not answer in ${took_ms} ms` : "the real service is down";
    return { passed: result, warnings: [{ code: `upstream_${failure}`, message }] };
  }
  if (!output_schema || result.status >= 300 || result.status === 204) return { passed: result, warnings: [] };

  const { known, unknown } = withoutUnknownFields(result.output, output_schema);
  const message = `is not in output_schema${quarantine_unknown_fields ? ", and was withheld" : ""}`;
  const warnings: Warning[] = [
    ...unknown
      .slice(0, MAX_UNKNOWN_FIELDS)
      .map((pointer) => ({ code: "unknown_field_detected" as const, pointer, message })),
    ...tool.checkOutput(known).map((violation) => ({ code: "contract_violation" as const, ...violation })),
  ];
  const withheld = quarantine_unknown_fields && unknown.length > 0;
  return { passed: withheld ? { status: result.status, output: known } : result, warnings };
}
