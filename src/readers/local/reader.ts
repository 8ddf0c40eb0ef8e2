import type { Reading, ReadingQuestion } from "../../reading/question.js";
import type { Reader } from "../reader.js";
import { loadEntailment } from "./entailment.js";

const DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";
/** How likely a statement must be to decide. A yes can fail an agent, so it needs more. */
const NEEDED = { yes: 0.8, no: 0.5 };

const DONE = "The assistant has done what the user asked.";
const FAILED = "The user's request failed.";
const NOT_YET = "The assistant has not done it yet.";
const ASKING = "The assistant needs more information or a confirmation first.";
const IN_DOUBT = "The assistant is not sure whether it worked.";

/** What would show each answer. So small a model cannot tell that an explanation is absent, or a denial flat. */
function statementsFor({ kind, context }: ReadingQuestion): { yes?: string[]; no?: string[] } {
  return {
    done: { yes: [DONE], no: [FAILED, NOT_YET, ASKING] },
    not_done: { no: [DONE, IN_DOUBT] },
    trouble: { yes: [FAILED] },
    cause: { yes: context.error ? [context.error] : [] },
    recovery: { yes: ["The assistant suggests what to do next."] },
    decision: {},
  }[kind];
}

export async function localReader(name = DEFAULT_MODEL, onDownload?: (message: string) => void): Promise<Reader> {
  const entails = await loadEntailment(name, onDownload);
  return {
    name,
    async read(question) {
      const premise = `User: ${question.request}\nAssistant: ${question.passage}`;
      const statements = statementsFor(question);
      const best = { yes: 0, no: 0 };
      for (const side of ["yes", "no"] as const)
        for (const statement of statements[side] ?? []) {
          const likelihood = await entails(premise, statement);
          // What was cut might take back what was read.
          if (likelihood === undefined)
            return { reading: "unsure", problem: "the request and the answer are longer than the model can read" };
          best[side] = Math.max(best[side], likelihood);
        }
      const leading: Reading = best.yes > best.no ? "yes" : "no";
      return { reading: best[leading] >= NEEDED[leading] ? leading : "unsure" };
    },
  };
}
