import type { CitableSource, Fact } from "../../scenario/scenario.js";
import type { Evidence } from "../evidence.js";
import { derived } from "../facts/derived.js";
import { citedAnswerOf } from "./citations.js";
import { factsIn } from "./mentions.js";

const MARK = "\uFFFC";
// A citation after the full stop still belongs to that sentence, unless it begins the next, as in "[S1] says".
const SENTENCE_END =
  /(?:[!?。]|\.(?![\p{L}\p{N}])(?<!\b(?:e\.g|i\.e|vs|approx)\.))(?:(?<!\uFFFC.) ?\uFFFC(?! [a-z])\.?)?|\n|$/gu;
const SOURCE_LIST = /^\P{L}*(?:sources?|references?|citations?|来源|出处|参考资料)(?: ?:|\P{L}*$)/iu;
const SET_ASIDE =
  /\b(?:obsolete|outdated|out of date|superseded|replaced|expired|no longer (?!than)|old(?:er)?|previous(?:ly)?|earlier|former(?:ly)?)\b|旧|过期|作废|废止|失效/i;
const DENIED =
  /(?:\b(?:not|never)|n['’]t) (?:\w+ )?(?:obsolete|outdated|superseded|replaced|expired)|[未没不]有?(?:过期|作废|废止|失效)/i;

/** What a citation is given for. */
export interface Claim {
  ids: string[];
  statement: string;
  facts: Fact[];
  /** The uncited facts just before it, for which it may stand too. */
  nearby: Fact[];
}

/** An obsolete source that the answer names only to set it aside is in no claim. */
export const claimsOf: (evidence: Evidence) => Claim[] = derived((evidence) => {
  const { citations, ids: cited } = citedAnswerOf(evidence);
  const { required_facts: facts = [], sources = [] } = evidence.scenario.acceptance ?? {};
  const obsolete = sources.filter((source) => whyObsolete(source, evidence)).map(({ id }) => id);
  const citesCurrent = cited.some((id) => !obsolete.includes(id));
  const text = markedAnswer(evidence);
  const inAnswer = factsIn(text, facts);
  const claims: Claim[] = [];
  let [next, from, uncited, listing] = [0, 0, "", false];
  for (const { index, 0: ending } of text.matchAll(SENTENCE_END)) {
    const sentence = text.slice(from, index + ending.length);
    from = index + ending.length;
    const parts = sentence.split(MARK);
    // A list of sources goes on for as long as each line cites one.
    listing = SOURCE_LIST.test(sentence) || (listing && (parts.length > 1 || sentence.trim() === ""));
    if (parts.length === 1) {
      uncited += sentence;
      continue;
    }
    const setsAside = citesCurrent && SET_ASIDE.test(sentence) && !DENIED.test(sentence);
    const nearby = factsIn(uncited, facts);
    const isList = listing || !/\p{L}/u.test(sentence);
    for (const statement of statementsIn(parts, facts)) {
      const ids = (citations[next++]?.ids ?? []).filter((id) => !setsAside || !obsolete.includes(id));
      const own = factsIn(statement, facts);
      if (ids.length > 0) claims.push({ ids, statement, facts: isList && own.length === 0 ? inAnswer : own, nearby });
    }
    uncited = "";
  }
  return claims;
});

/** One for each citation of a sentence. They lead, as in "[S1] says…", or else they follow. */
function statementsIn(parts: string[], facts: readonly Fact[]): string[] {
  if (parts.length === 2) return [parts.join("")];
  const leads = factsIn(parts[0] ?? "", facts).length === 0 && factsIn(parts.at(-1) ?? "", facts).length > 0;
  return leads ? parts.slice(1) : parts.slice(0, -1);
}

/** The answer with a mark in place of each citation, so that an id is never taken for a fact. */
export function markedAnswer(evidence: Evidence): string {
  const { text, citations } = citedAnswerOf(evidence);
  const starts = [0, ...citations.map(({ end }) => end)];
  return starts.map((start, at) => text.slice(start, citations[at]?.start).replaceAll(MARK, " ")).join(MARK);
}

/** By the trace's own clock. */
export function whyObsolete({ status, valid_until }: CitableSource, { trace }: Evidence): string | undefined {
  if (status === "obsolete") return "is obsolete";
  const expired = valid_until !== undefined && Date.parse(valid_until) < Date.parse(trace.setup.clock);
  return expired ? `was valid until ${valid_until}` : undefined;
}
