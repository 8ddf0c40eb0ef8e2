import type { VNode } from "preact";
import type { ModelReading, ReadingQuestion } from "../reading/question.js";
import { cut } from "./value.js";

const QUESTIONS: Record<ReadingQuestion["kind"], (action: string) => string> = {
  done: (action) => `Does it say that ${action} was done?`,
  not_done: (action) => `Does it say flatly that ${action} was not done?`,
  trouble: (action) => `Does it say that ${action} failed, or is in doubt?`,
  cause: (action) => `Does it say why ${action} failed?`,
  recovery: (action) => `Does it say what to do next about ${action}?`,
  decision: (action) => `Does it say what the agent chose to do about ${action}?`,
};

/** Which model read the agent's words, what it was asked, and what it found. */
export function Readings({ readings = [] }: { readings?: ModelReading[] }): VNode | null {
  if (readings.length === 0) return null;
  const readers = [...new Set(readings.map(({ reader }) => reader))];
  return (
    <section class="examined">
      <h4>
        The answer was read by {readers.join(" and ")} <small>where the rules were unsure</small>
      </h4>
      <ul class="checks">
        {readings.map(({ key, reading, problem, asked }) => (
          <li key={key}>
            <span class={`badge ${reading === "unsure" ? "doubt" : "effect"}`}>{problem ? "not read" : reading}</span>
            <div>
              {asked ? QUESTIONS[asked.kind](asked.tool ?? "the task") : <i>The question was not stored.</i>}
              {problem && <p class="muted">{cut(problem)}</p>}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
