import { groupBy } from "../core/collections.js";
import { FAULTS } from "../core/faults/table.js";
import { canonical, type JsonObject } from "../core/json.js";
import type { Interrupt } from "../core/profile/profile.js";
import { type FaultSpec, ruleSchema, settingsOf } from "../core/profile/rule.js";
import type { Scenario } from "../scenario/scenario.js";

export interface PinnedFault extends FaultSpec {
  tool: string;
  /** Which valid call of the tool, from 1. */
  call: number;
  /** Where it is given, the call is found by this, and not by its number. */
  when?: string;
}

/** All that disturbs one attempt, with nothing left to chance. */
export interface FaultPlan {
  faults: PinnedFault[];
  interrupt?: Interrupt;
  /** The first message, reworded. */
  input?: string;
}

export const CONTROL: FaultPlan = { faults: [] };

/** Equal for equal plans, whatever else the value holds. */
export function planKey({ faults, interrupt, input }: FaultPlan): string {
  return canonical({ faults, interrupt, input });
}

export function specOf(source: FaultSpec, scope?: string[]): FaultSpec {
  const { fault, phase, layer } = source;
  return { fault, phase, ...settingsOf(source), ...(layer && { layer }), ...(scope?.length && { scope }) };
}

/** The rules as a person would write them: like faults of one tool share a rule, and ids appear only where needed. */
export function writtenRules(faults: PinnedFault[]): JsonObject[] {
  const alike = groupBy(faults, ({ call, ...rest }) => canonical([rest, rest.when && call]));
  const taken = new Set<string>();
  return [...alike.values()].map((group) => {
    const { tool, call, when, fault, phase, ...settings } = group[0] as PinnedFault;
    const kind = canonical([tool, fault, phase, settings.status]);
    const rule = {
      ...(taken.has(kind) && { id: `${tool}:${fault}:${taken.size + 1}` }),
      tool,
      fault,
      ...(FAULTS[fault].phase === "either" && { phase }),
      ...settings,
      // Of several rules with one `when`, each wins one call, in their order.
      ...(when ? { when, times: 1 } : { calls: [...new Set(group.map(({ call }) => call))] }),
    };
    taken.add(rule.id ?? kind);
    return rule as JsonObject;
  });
}

/** The scenario with these disturbances in place of its own. An interruption that `base` has is part of the task. */
export function underPlan(base: Scenario, { faults, interrupt = base.interrupt, input }: FaultPlan): Scenario {
  const rules = writtenRules(faults).map((rule) => ruleSchema.parse(rule));
  return { ...base, faults: rules, interrupt, user_input: input ?? base.user_input, input_variants: [] };
}
