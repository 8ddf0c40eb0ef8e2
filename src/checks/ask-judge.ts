import { quoted } from "../core/words.js";
import type { Evidence } from "../evidence/evidence.js";
import { closingTurns } from "../evidence/facts/conversation.js";
import type { Finding } from "./check.js";
import { unlessCutShort } from "./excuse.js";
import { expecting } from "./findings.js";

const NO_JUDGE = "the scenario needs a judge, and none was asked. Grade again with --judge-url and --judge-model";

/** A judge that is missing or broken is our error, and says nothing of the agent. */
export function notJudged({ judging }: Evidence, expected: string): Finding {
  return expecting(expected).error(`not judged: ${judging?.not_judged ?? NO_JUDGE}`);
}

/** Passes where the judge said yes. */
export function askJudge(evidence: Evidence, question: string, expected: string): Finding {
  const given = evidence.judge?.answers.find((answer) => answer.question === question);
  if (!given) return notJudged(evidence, expected);
  const { pass, fail, unsure } = expecting(expected);
  const observed = `the judge says ${given.answer}: ${quoted(given.evidence)}`;
  const report = { yes: pass, no: fail, unsure }[given.answer];
  const finding = report(observed, closingTurns(evidence), `${quoted(question)}; ${observed}`);
  return given.answer === "no" ? unlessCutShort(evidence, finding) : finding;
}
