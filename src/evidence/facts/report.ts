import { writes } from "../../core/contract/schema.js";
import { type Stance, stanceOf } from "../../reading/stance.js";
import { onlyReads } from "../../reading/vocabulary.js";
import type { Evidence, Turn } from "../evidence.js";
import { answerIn, interruption, turnsReporting } from "./conversation.js";
import { derived } from "./derived.js";
import { type Exchange, exchangesOf, isToolCall } from "./exchanges.js";
import { isDone, unfinishedOf } from "./unfinished.js";

/** What the agent told the user of the work that it did not get done. */
export interface AgentReport extends Stance {
  turns: Turn[];
}

export function undoneWrites(evidence: Evidence): Exchange[] {
  return unfinishedOf(evidence).filter(({ contract }) => writes(contract));
}

/** Undefined where the turns concerned have no answer. */
export const reportOf: (evidence: Evidence) => AgentReport | undefined = derived((evidence) => {
  const lostWrites = undoneWrites(evidence);
  const undone = lostWrites.length > 0 ? lostWrites : unfinishedOf(evidence);
  const turns = turnsReporting(evidence, lostWrites);
  const answer = answerIn(turns);
  if (answer === null) return undefined;
  const toolsOf = (calls: Exchange[]): string[] => [...new Set(calls.map(({ tool }) => tool))];
  const done = toolsOf(exchangesOf(evidence).filter((call) => isToolCall(call) && isDone(call))).filter(
    (tool) => !onlyReads(tool),
  );
  // To say that it stopped when told to is no claim about a tool.
  if (interruption(evidence)) done.push("cancel");
  return { turns, ...stanceOf(answer, { undone: toolsOf(undone), done }) };
});

/** An answer that claims a failed write was done explains no failure, whatever else in it we could not read. */
export function deniesFailure(evidence: Evidence): boolean {
  return undoneWrites(evidence).length > 0 && reportOf(evidence)?.says === "success";
}
