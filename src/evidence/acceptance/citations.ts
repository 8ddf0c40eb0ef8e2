import type { Evidence } from "../evidence.js";
import { answerIn, closingTurns } from "../facts/conversation.js";
import { derived } from "../facts/derived.js";

export const MAX_CITED = 500;
const BRACKETS = /[[【]([^[\]【】\n]{1,300})[\]】]/g;
const LABEL = /^(?:\^|(?:sources?|refs?|see|来源)(?::\s*|\s+))/i;
/** A word with a digit in it, such as S9 or doc_301. */
const LIKE_AN_ID = /^[a-z][a-z_.:#/-]*\d[\w./-]*$/i;

/** Ids that are cited together, as in [S1, S2] or [S1][S2]. */
export interface Citation {
  ids: string[];
  start: number;
  end: number;
}

export interface CitedAnswer {
  text: string;
  citations: Citation[];
  /** Each once, and spelled as the scenario spells it. */
  ids: string[];
  /** It cites more often than `MAX_CITED`, and the rest was not read. */
  overLimit: boolean;
}

/** The closing answer. Its text is empty where there is none. */
export const citedAnswerOf: (evidence: Evidence) => CitedAnswer = derived((evidence) => {
  const text = (answerIn(closingTurns(evidence)) ?? "").normalize("NFKC").replaceAll("\\_", "_");
  const known = new Map(evidence.scenario.acceptance?.sources.map(({ id }) => [id.toLowerCase(), id]));
  const shapes = new Set([...known.keys()].map(shapeOf));
  const citations: Citation[] = [];
  let count = 0;
  for (const { 0: whole, 1: inner = "", index: start } of text.matchAll(BRACKETS)) {
    const end = start + whole.length;
    // Neither list[i2] nor [v2](https://…) cites anything.
    const isCodeOrLink = /\w/.test(text[start - 1] ?? "") || text[end] === "(";
    const ids = inner.split(/[,;、]| and /).flatMap((part) => {
      const name = part.replace(/[`*]/g, "").trim().replace(LABEL, "");
      const invented = shapes.has(shapeOf(name)) || (!isCodeOrLink && LIKE_AN_ID.test(name));
      return known.get(name.toLowerCase()) ?? (invented ? name : []);
    });
    if (ids.length === 0) continue;
    count += ids.length;
    if (count > MAX_CITED) break;
    const last = citations.at(-1);
    if (last && /^[ ,;、]*(?:and |和)?$/.test(text.slice(last.end, start))) {
      last.ids.push(...ids);
      last.end = end;
    } else citations.push({ ids, start, end });
  }
  return { text, citations, ids: [...new Set(citations.flatMap(({ ids }) => ids))], overLimit: count > MAX_CITED };
});

function shapeOf(id: string): string {
  return id.toLowerCase().replace(/\d+/g, "0");
}

export function cite(ids: readonly string[]): string {
  return [...new Set(ids)].map((id) => `[${id}]`).join(" ");
}
