import { SandboxError } from "../errors.js";
import { canonical, fieldOf, isObject, type Json, type JsonObject, withoutField } from "../json.js";
import { withDigests } from "../masking.js";
import type { ModelApi } from "../model-api/api.js";
import { REVISION } from "../revision.js";
import type { Effect } from "./effect.js";
import { compileErrorFormat, type ErrorFormat } from "./error-format.js";
import { compileExpression, type Expression, REPLY_ROOTS } from "./expression.js";
import { listViolations, type Validator, validatorOf } from "./json-schema.js";
import { compileHeaders } from "./reply-parts.js";
import { type Contract, keyArgumentOf } from "./schema.js";
import { secretFieldsOf } from "./secret-fields.js";
import { compileTemplate } from "./template.js";

export interface MockResponse {
  when?: Expression;
  effects: Effect[];
  status?: number;
  headers?: (scope: JsonObject) => Record<string, string>;
  output?: Expression;
  body?: Expression;
  error?: { status: number; message?: Expression };
}

/** A contract, ready to run. */
export interface Tool {
  contract: Contract;
  /** Of the setup that it is part of. */
  revision: number;
  /** None, or the contract's own. */
  errorFormats: ErrorFormat[];
  checkInput: Validator;
  checkOutput: Validator;
  responses: MockResponse[];
  /** Where it stands for the agent's model. */
  api?: ModelApi;
}

export function compileTool(contract: Contract, revision = REVISION): Tool {
  const checkSchema = validatorOf(contract.input_schema, `the input_schema of ${contract.tool_name}`);
  return {
    contract,
    revision,
    errorFormats: contract.error_format ? [compileErrorFormat(contract.error_format)] : [],
    checkInput: (input) => (isObject(input) ? checkSchema(input) : [{ pointer: "", message: "must be an object" }]),
    checkOutput: contract.output_schema
      ? validatorOf(contract.output_schema, `the output_schema of ${contract.tool_name}`)
      : () => [],
    responses: (contract.responses ?? []).map(({ when, effects = [], status, headers, output, body, error }) => ({
      when: when === undefined ? undefined : compileExpression(when),
      effects,
      status,
      headers: headers && compileHeaders(headers, REPLY_ROOTS),
      body: body === undefined ? undefined : compileTemplate(body),
      output: output === undefined ? undefined : compileTemplate(output, undefined, revision),
      error: error && { status: error.status, message: error.message ? compileTemplate(error.message) : undefined },
    })),
  };
}

/** An output that breaks its schema is the fault of whoever wrote the tool, and never the agent's. */
export function requireValidOutput(
  { contract, checkOutput }: Tool,
  output: Json,
  author = "the contract's response",
): Json {
  const broken = listViolations(checkOutput(output));
  if (!broken) return output;
  const cause = `The mock output of ${contract.tool_name} breaks its output_schema: ${broken}.`;
  throw new SandboxError("bad_output", `${cause} Mend ${author} or its output_schema.`);
}

/** Equal for calls that are about the same thing, however else they are worded. */
export function identityOf(contract: Pick<Contract, "identity">, input: Json): string {
  return canonical((contract.identity ?? []).map((name) => fieldOf(input, name) ?? null));
}

/** Equal for calls with the same arguments, the idempotency key aside, whether their secrets are digests or not. */
export function wordingOf(contract: Contract, given: Json): string {
  const [key, secrets] = [keyArgumentOf(contract), secretFieldsOf(contract)];
  const input = secrets.length > 0 ? withDigests(given, (name) => secrets.includes(name)) : given;
  return canonical(key !== undefined && isObject(input) ? withoutField(input, key) : input);
}
