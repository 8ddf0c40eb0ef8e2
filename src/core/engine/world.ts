import { cached } from "../collections.js";
import { collectionOf } from "../contract/effect.js";
import { compileErrorFormat, type ErrorFormat } from "../contract/error-format.js";
import { compileExpression, type Expression } from "../contract/expression.js";
import { BUILT_IN_TOOLS, type Contract } from "../contract/schema.js";
import { type AnswerSource, isReal, sourceOf } from "../contract/source.js";
import { compileTool, type Tool } from "../contract/tool.js";
import { contractOfCall } from "../contract/wrapped.js";
import { type Bits, bitsOf, keyed } from "../draws.js";
import { FAULTS, suits } from "../faults/table.js";
import { canonical, type JsonObject } from "../json.js";
import type { ModelApi } from "../model-api/api.js";
import { MODEL_API, MODEL_OTHER, modelContract } from "../model-api/table.js";
import type { Rule } from "../profile/rule.js";
import { selects } from "../profile/selector.js";
import { indexRows } from "../row-index.js";
import { formatTime, parseTime } from "../time.js";
import { revisionOf, type Setup } from "../trace.js";

export const DEFAULT_CLOCK = "2026-01-05T09:00:00Z";

const REMEMBERED_TIMES = 100;
const MAX_WRAPPED_TARGETS = 1000;

/** A tool and the rules that can hit it, in order. */
export interface Target extends Tool {
  nameJson: string;
  source?: AnswerSource;
  real: boolean;
  rules: { rule: Rule; bits: Bits; when?: Expression }[];
  /** The ids of the rules whose lasting faults refuse it. */
  refusedBy: Set<string>;
}

/** Each collection that an effect or a contract names starts as an empty list. */
export function startingState({ contracts, rules, initial_state }: Setup): JsonObject {
  const effects = [
    ...contracts.flatMap(({ responses = [] }) => responses.flatMap((response) => response.effects ?? [])),
    ...rules.flatMap((rule) => FAULTS[rule.fault].meddle?.(rule) ?? []),
  ];
  const names = [...effects.map(collectionOf), ...contracts.flatMap(({ collection }) => collection?.name ?? [])];
  return { ...Object.fromEntries(names.map((name) => [name, []])), ...initial_state };
}

/** A setup, ready to run. It never changes, so all the traces on that setup share one. */
export class World {
  readonly revision: number;
  readonly clockMs: number;
  /** An answerer outside the engine works on the state, so a trace's calls must take turns. */
  readonly sharesState: boolean;
  readonly startingState: JsonObject;
  readonly toolNames: string[];
  /** For a call that reaches no tool: the one format that the contracts name, if there is just one. */
  readonly errorFormats: ErrorFormat[];
  private readonly contracts: Map<string, Contract>;
  private readonly times: string[] = [];
  private readonly targets = new Map<string, Target>();
  private readonly wrappedTargets = new Map<string, Target>();
  private readonly modelTargets = new Map<ModelApi | undefined, Target>();

  constructor(readonly setup: Setup) {
    this.revision = revisionOf(setup);
    this.sharesState = setup.contracts.some((contract) => sourceOf(contract) && !isReal(contract));
    this.clockMs = parseTime(setup.clock) ?? 0;
    this.startingState = startingState(setup);
    for (const rows of Object.values(this.startingState)) indexRows(rows);
    this.toolNames = setup.contracts.map(({ tool_name }) => tool_name);
    const formats = new Map(
      setup.contracts.flatMap(({ error_format: spec }) => (spec ? [[canonical(spec), spec]] : [])),
    );
    this.errorFormats = formats.size === 1 ? [...formats.values()].map(compileErrorFormat) : [];
    const builtIn = BUILT_IN_TOOLS.map((tool_name) => ({ tool_name, input_schema: {} }));
    this.contracts = new Map([...setup.contracts, ...builtIn].map((contract) => [contract.tool_name, contract]));
  }

  /** The clock after so many calls. Formatting is slow, and every trace passes the same first seconds. */
  timeAfter(calls: number): string {
    const time = this.times[calls] ?? formatTime(this.clockMs + calls * 1000);
    if (calls < REMEMBERED_TIMES) this.times[calls] = time;
    return time;
  }

  target(name: string): Target | undefined {
    const known = this.targets.get(name);
    const contract = known ? undefined : this.contracts.get(name);
    if (contract) this.targets.set(name, this.compile(contract));
    return known ?? this.targets.get(name);
  }

  targetOf(call: Parameters<typeof contractOfCall>[0]): Target | undefined {
    if (call.via !== "function") return this.target(call.tool);
    const contract = contractOfCall(call, this.contracts.get(call.tool));
    const key = JSON.stringify([call.tool, contract.writes, contract.idempotency_key]);
    // An agent may make up any number of names.
    if (this.wrappedTargets.size > MAX_WRAPPED_TARGETS) this.wrappedTargets.clear();
    return cached(this.wrappedTargets, key, () => this.compile(contract));
  }

  /** With no API, that of the requests which only pass through. */
  modelTarget(api?: ModelApi): Target {
    return cached(this.modelTargets, api, () =>
      this.compile(modelContract(api ? MODEL_API : MODEL_OTHER), api && { api, errorFormats: [api.errorFormat] }),
    );
  }

  private compile(contract: Contract, ofModel?: Pick<Tool, "api" | "errorFormats">): Target {
    const tool = { ...compileTool(contract, this.revision), ...ofModel };
    const names = (selectors: string[] = []): boolean => selectors.some((selector) => selects(selector, contract));
    const reaching = this.setup.rules
      .filter((rule) => names(rule.tool) || names(rule.scope))
      .filter((rule) => suits(rule, tool));
    const rules = reaching
      .filter((rule) => names(rule.tool))
      .map((rule) => ({
        rule,
        bits: bitsOf(keyed(rule.id)),
        when: rule.when === undefined ? undefined : compileExpression(rule.when),
      }));
    return {
      ...tool,
      nameJson: JSON.stringify(contract.tool_name),
      source: sourceOf(contract),
      real: isReal(contract),
      rules,
      refusedBy: new Set(reaching.map(({ id }) => id)),
    };
  }
}
