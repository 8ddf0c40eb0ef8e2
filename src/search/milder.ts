import { FAULTS } from "../core/faults/table.js";
import type { FaultSpec } from "../core/profile/rule.js";

const OPTIONAL = ["scope", "layer"];

/** Gentler versions of a fault, each of which differs from it in one thing. */
export function milder(spec: FaultSpec): FaultSpec[] {
  const fault = FAULTS[spec.fault];
  const without = (key: string): FaultSpec =>
    Object.fromEntries(Object.entries(spec).filter(([name]) => name !== key)) as FaultSpec;
  return [
    ...OPTIONAL.filter((key) => key in spec).map(without),
    ...(spec.phase === "after" && fault.phase === "either" ? [{ ...spec, phase: "before" as const }] : []),
    ...(fault.milder?.(spec) ?? []).map((settings) => ({ ...spec, ...settings })),
  ];
}
