import { sum } from "../core/collections.js";
import { plural } from "../core/words.js";
import type { Cluster } from "../search/clusters.js";
import { columns } from "./columns.js";
import { type Colors, excerpt, shellWord, toTheSecond } from "./terminal.js";

const MAX_TOOL_CHARS = 40;

export function clusterLines(all: Cluster[], limit: number, dbFlag: string, colors: Colors): string[] {
  const [first] = all;
  if (!first) return ["No stored trace fails."];
  const heads = ["TRACES", "CHECK", "TOOL", "FAULT", "LAST SEEN", "SHORTEST"].map(colors.dim);
  const rows = all
    .slice(0, limit)
    .map(({ traces, check_id, tool, fault_class, last_seen, example }) => [
      String(traces),
      check_id,
      excerpt(tool ?? "-", MAX_TOOL_CHARS),
      fault_class?.replace("_", " ") ?? "none",
      toTheSecond(last_seen),
      example.trace_id,
    ]);
  const ungraded = sum(all.map((cluster) => cluster.ungraded));
  const input = first.example.graded ? "" : " --input TEXT";
  return [
    ...columns([heads, ...rows]),
    ...(all.length > limit ? ["There are more: raise --limit."] : []),
    "",
    `${plural(sum(all.map(({ traces }) => traces)), "failing trace")}, ${plural(all.length, "cause")}.` +
      (ungraded > 0 ? ` ${ungraded} that no run graded went by the calls alone.` : ""),
    colors.cyan(`toolquake shrink ${shellWord(first.example.trace_id)}${input} --agent URL${dbFlag}`),
  ];
}
