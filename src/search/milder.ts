import { FAULTS } from "../core/faults/table.js";
import type { Blow } from "./plan.js";

const OPTIONAL = ["scope", "layer"];

/** Big steps for time and size: a figure just over an agent's own limit would make a flaky test. */
const tenth = (least: number) => (value: number) => (value / 10 >= least ? [Math.round(value / 10)] : []);

const SMALLER: Record<string, (value: number) => number[]> = {
  for_calls: (calls) => [Math.floor(calls / 2), ...(calls <= 10 ? [calls - 1] : [])].filter((fewer) => fewer > 0),
  retry_after_s: (seconds) => (seconds > 1 ? [1] : []),
  ms: tenth(100),
  bytes: tenth(1000),
};

/** The same fault, each time with one thing less to it. */
export function milder(blow: Blow): Blow[] {
  const without = (key: string): Blow =>
    Object.fromEntries(Object.entries(blow).filter(([name]) => name !== key)) as Blow;
  return [
    ...OPTIONAL.filter((key) => key in blow).map(without),
    ...(blow.phase === "after" && FAULTS[blow.fault].phase === "either" ? [{ ...blow, phase: "before" as const }] : []),
    ...Object.entries(SMALLER).flatMap(([key, smaller]) => {
      const value = blow[key];
      return typeof value === "number" ? smaller(value).map((less) => ({ ...blow, [key]: less })) : [];
    }),
  ];
}
