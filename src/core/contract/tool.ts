import { canonical, fieldOf, isObject, type Json, withoutField } from "../json.js";
import type { Effect } from "./effect.js";
import { compileExpression, type Expression } from "./expression.js";
import { type Validator, validatorOf } from "./json-schema.js";
import type { Contract } from "./schema.js";
import { compileTemplate } from "./template.js";

export interface MockResponse {
  when?: Expression;
  effects: Effect[];
  output?: Expression;
  error?: { status: number; message?: Expression };
}

/** A contract, ready to run. */
export interface Tool {
  contract: Contract;
  checkInput: Validator;
  checkOutput: Validator;
  responses: MockResponse[];
}

export function compileTool(contract: Contract): Tool {
  const checkSchema = validatorOf(contract.input_schema);
  return {
    contract,
    checkInput: (input) => (isObject(input) ? checkSchema(input) : [{ pointer: "", message: "must be an object" }]),
    checkOutput: contract.output_schema ? validatorOf(contract.output_schema) : () => [],
    responses: (contract.responses ?? []).map(({ when, effects = [], output, error }) => ({
      when: when === undefined ? undefined : compileExpression(when),
      effects,
      output: output === undefined ? undefined : compileTemplate(output),
      error: error && { status: error.status, message: error.message ? compileTemplate(error.message) : undefined },
    })),
  };
}

/** Equal for calls that are about the same thing, however else they are worded. */
export function identityOf(contract: Contract, input: Json): string {
  return canonical((contract.identity ?? []).map((name) => fieldOf(input, name) ?? null));
}

/** Equal for calls with the same arguments, the idempotency key aside. */
export function wordingOf(contract: Contract, input: Json): string {
  const key = contract.idempotency_key;
  return canonical(key !== undefined && isObject(input) ? withoutField(input, key) : input);
}
