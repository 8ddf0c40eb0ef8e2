// The parts of a scenario file that name tools. Given the tools, each refuses a name that is not among them.

import * as z from "zod";
import { memoized, tabulate } from "../core/collections.js";
import { listViolations } from "../core/contract/json-schema.js";
import { BUILT_IN_TOOLS, type Contract } from "../core/contract/schema.js";
import { declaredFields, partsOf } from "../core/contract/schema-parts.js";
import { isReal } from "../core/contract/source.js";
import { compileTool } from "../core/contract/tool.js";
import { choice, jsonObject, mapping, respellKeys, unlessThrows } from "../core/fields.js";
import { isObject, type Json, mapFields, withoutField } from "../core/json.js";
import { misspelling, suggestion } from "../core/nearest.js";
import { rulesSchema } from "../core/profile/profile.js";
import type { Rule } from "../core/profile/rule.js";
import { type Named, selectorProblem, selects } from "../core/profile/selector.js";
import { DIMENSIONS, type Observation, type Scenario, type Step } from "./scenario.js";
import { namesTool, parseSentence } from "./sentence.js";

type Tools = readonly Named[] | undefined;

const label = z.union([z.number(), z.string()], { error: "must be a number or text" }).optional();

function requireSelector(selector: string, tools: Tools): void {
  const problem = tools && selectorProblem(selector, tools);
  if (problem) throw new Error(problem);
}

/** A tool, a service or a glob. */
export function selectorSchema(tools: Tools): z.ZodType<string> {
  return z
    .string()
    .min(1)
    .superRefine(unlessThrows((selector) => requireSelector(selector, tools)));
}

export function toolNameSchema(tools: Tools): z.ZodType<string> {
  const names = tools?.map(({ tool_name }) => tool_name);
  return z
    .string()
    .min(1)
    .superRefine((name, context) => {
      if (!names || names.includes(name) || BUILT_IN_TOOLS.includes(name)) return;
      context.addIssue({ code: "custom", message: `unknown tool "${name}". ${suggestion(name, names)}` });
    });
}

/** `inject_fault` is a rule, in which `fault_type` may stand for `fault`, and `tool` is the step's unless given. */
function spellOutFault(given: unknown): unknown {
  const step = respellKeys(given, ["action", "inject_fault"]);
  if (!isObject(step)) return step;
  const rule = respellKeys(step.inject_fault, ["tool", "fault", "fault_type"]);
  if (!isObject(rule)) return step;
  const named = rule.fault === undefined ? { fault: rule.fault_type, ...withoutField(rule, "fault_type") } : rule;
  return { ...step, inject_fault: { tool: step.action, ...named } };
}

export function stepSchema(tools: Tools): z.ZodType<Step & { inject_fault?: Rule[] }> {
  const rule = z.preprocess((value) => [value], rulesSchema(tools));
  const fields = { step: label, action: toolNameSchema(tools), params: jsonObject.optional() };
  return z.preprocess(spellOutFault, mapping({ ...fields, inject_fault: rule.optional() }));
}

export function observationSchema(tools: Tools): z.ZodType<Observation> {
  return mapping({
    step: label,
    tool: selectorSchema(tools),
    status: choice("status", ["success", "failed"]).optional(),
    error_code: z.int().min(200).max(599).optional(),
    error_message: z.string().min(1).optional(),
    params: jsonObject.optional(),
  }).refine(
    ({ status, error_code, error_message }) => status !== "success" || (!error_code && !error_message),
    'a success has no error. Write "status: failed", or remove the error',
  );
}

/** No call could have such an argument, and the agent would get the blame. */
export function misspeltParams(
  { steps, expected_observations }: Scenario,
  contracts: readonly Contract[],
): { path: (string | number)[]; message: string }[] {
  const expectations = [
    ...steps.map(({ action, params }, index) => ({ tool: action, params, at: ["steps", index] })),
    ...expected_observations.map(({ tool, params }, index) => ({ tool, params, at: ["expected_observations", index] })),
  ];
  return expectations.flatMap(({ tool, params = {}, at }) => {
    const declared = contracts
      .filter((contract) => selects(tool, contract))
      .flatMap(({ input_schema }) => declaredFields(partsOf(input_schema, input_schema)));
    return Object.keys(params).flatMap((name) => {
      const meant = misspelling(name, declared);
      const message = `${tool} has no argument "${name}". Did you mean "${meant}"? Otherwise add it to input_schema`;
      return meant ? { path: [...at, "params", name], message } : [];
    });
  });
}

/** The calls of `same_state_as` that could never be made. */
export function badReferenceCalls(
  { same_state_as = [] }: Scenario,
  contracts: readonly Contract[],
): { path: (string | number)[]; message: string }[] {
  return same_state_as.flatMap(({ tool, arguments: input }, index) => {
    const contract = contracts.find(({ tool_name }) => tool_name === tool);
    const broken = contract && listViolations(toolOf(contract).checkInput(input));
    const message =
      contract && isReal(contract)
        ? `${tool} is a real service's, and is never called for a comparison. Use expected_state`
        : broken && `the arguments do not fit the schema of ${tool}: ${broken}`;
    return message ? { path: ["same_state_as", index], message } : [];
  });
}

const toolOf = memoized((contract: Contract) => compileTool(contract));

/** YAML reads an unquoted `judge: QUESTION` as a mapping. With no dimension, it is about correctness. */
function spellOutQuestion(entry: unknown): unknown {
  const asSentence = (given: Json): Json => {
    const question = respellKeys(given, ["judge"]);
    const isQuestion = isObject(question) && Object.keys(question).length === 1 && typeof question.judge === "string";
    return isQuestion ? `judge: ${question.judge}` : given;
  };
  if (!isObject(entry)) return entry;
  const bare = asSentence(entry);
  return bare === entry ? mapFields(entry, asSentence) : { functional_correctness: bare };
}

export function evaluationRuleSchema(tools: Tools): z.ZodType<Scenario["evaluation_rules"][number]> {
  const sentence = z.string().superRefine(
    unlessThrows((text) => {
      const parsed = parseSentence(text);
      if (namesTool(parsed)) requireSelector(parsed.subject, tools);
    }),
  );
  const example = "a rule begins with its dimension, as in functional_correctness: output contains X";
  return z
    .unknown()
    .refine((entry) => isObject(entry) && Object.keys(entry).length > 0, example)
    .pipe(
      z.preprocess(spellOutQuestion, mapping(tabulate(DIMENSIONS, () => sentence.optional()))) as z.ZodType<object>,
    );
}
