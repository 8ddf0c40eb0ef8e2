import type { Fact } from "../../scenario/scenario.js";
import { parseSentence } from "../../scenario/sentence.js";
import type { Evidence } from "../evidence.js";

export const SUPPORT_QUESTION =
  "Does each source that the final answer cites, as the tools delivered it, support the statement that cites it?";

export function factQuestion({ text }: Fact): string {
  return `Does the final answer state this fact, in any words? ${text}`;
}

export function proseFactsOf({ scenario }: Evidence): Fact[] {
  return scenario.acceptance?.required_facts.filter(({ text }) => text !== undefined) ?? [];
}

/** All that the scenario's checks need a judge to answer. */
export function questionsOf(evidence: Evidence): string[] {
  const { evaluation_rules, acceptance } = evidence.scenario;
  const sentences = evaluation_rules.flatMap((entry) => Object.values(entry)).map(parseSentence);
  const facts = proseFactsOf(evidence);
  return [
    ...new Set([
      ...sentences.filter(({ form }) => form === "judge").map(({ subject }) => subject),
      ...facts.map(factQuestion),
      ...(facts.length > 0 && acceptance?.sources.length ? [SUPPORT_QUESTION] : []),
    ]),
  ];
}
