import { aTenthOf } from "../core/faults/fault.js";
import { FAULTS } from "../core/faults/table.js";
import { type JsonObject, withoutField } from "../core/json.js";
import type { FaultSpec } from "../core/profile/rule.js";

const OPTIONAL = ["scope", "layer"];
const SHORTEST_MS = 100;

/** Gentler versions of a fault, each of which differs from it in one thing. */
export function milder(spec: FaultSpec): FaultSpec[] {
  const fault = FAULTS[spec.fault];
  const without = (key: string): FaultSpec => withoutField(spec as JsonObject, key) as FaultSpec;
  return [
    ...OPTIONAL.filter((key) => key in spec).map(without),
    ...(spec.phase === "after" && fault.phase === "either" ? [{ ...spec, phase: "before" as const }] : []),
    ...(fault.milder?.(spec) ?? []).map((settings) => ({ ...spec, ...settings })),
    ...aTenthOf(Number(spec.ms ?? 0), SHORTEST_MS).map((ms) => ({ ...spec, ms })),
  ];
}
