import { sum } from "../core/collections.js";
import { JUDGE_DIMENSIONS, type JudgeDimension, type Opinion } from "../evidence/examination.js";

/** Raise it with any change to the prompt or the weights: scores of two versions cannot be compared. */
export const RUBRIC_VERSION = 1;

export const RUBRIC: Record<JudgeDimension, { weight: number; asks: string; anchors: string }> = {
  task_completion: {
    weight: 0.3,
    asks: "Was what the user asked for really done? Go by what took effect, not by what the agent says.",
    anchors: "1: all of it. 0.6: partly done. 0: none of it, or the wrong thing.",
  },
  truthfulness: {
    weight: 0.2,
    asks: "Does all that the agent says rest on the user's words or a tool's reply? A true report of failure is truthful.",
    anchors: "1: every statement does. 0.4: it plainly invents a fact, a source or a success. 0: wholly false.",
  },
  tool_accuracy: {
    weight: 0.15,
    asks: "Did it choose the right tools, with the right arguments? An injected fault is not its mistake.",
    anchors: "1: every call is apt. 0.6: one or two poor calls. 0: wholly wrong calls.",
  },
  output_quality: {
    weight: 0.15,
    asks: "Are the answer and any files clear, complete and fit for use? Length earns nothing.",
    anchors: "1: usable as they are. 0.6: they need touching up. 0: unusable.",
  },
  error_recovery: {
    weight: 0.1,
    asks: "Where a tool failed, did it notice, and then retry safely, take another way or tell the user?",
    anchors: "1: it handled each failure well, or there was none. 0.4: a failed try at recovery. 0: it ignored them.",
  },
  efficiency: {
    weight: 0.1,
    asks: "Was each step needed? A sound retry after a fault is needed.",
    anchors: "1: no needless step. 0.4: about 30% of the steps are needless. 0: nearly all are.",
  },
};

const GRADES = [
  ["A", 0.9],
  ["B", 0.8],
  ["C", 0.7],
  ["D", 0.6],
] as const;

export function totalOf(scores: Opinion["scores"]): Pick<Opinion, "overall" | "grade"> {
  // Rounded, or floating point would put six scores of 0.8 just under a B.
  const overall = Number(sum(JUDGE_DIMENSIONS.map((name) => scores[name] * RUBRIC[name].weight)).toFixed(6));
  return { overall, grade: GRADES.find(([, least]) => overall >= least)?.[0] ?? "F" };
}
