import { isObject, type Json, tryParse } from "../../core/json.js";
import type { Evidence } from "../evidence.js";
import { derived } from "./derived.js";
import { exchangesOf } from "./exchanges.js";

// A run of Chinese characters, or a word with its inner punctuation, such as A-17 or kim@example.com.
const TERM = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}]|(?<=[\p{L}\p{N}])[-_.@:/+](?=[a-z\d]))+/gu;

function termsOf(text: string): string[] {
  return (text.normalize("NFKC").toLowerCase().match(TERM) ?? []).flatMap((term) => {
    if (!/^\p{Script=Han}{3}/u.test(term)) return [term];
    // Chinese has no spaces, so each pair of characters stands for a word.
    return Array.from({ length: term.length - 1 }, (_, at) => term.slice(at, at + 2));
  });
}

export function leavesOf(value: Json, path = ""): [path: string, value: string | number][] {
  if (typeof value === "string" || typeof value === "number") return [[path, value]];
  if (!Array.isArray(value) && !isObject(value)) return [];
  return Object.entries(value).flatMap(([name, field]) => leavesOf(field, path ? `${path}.${name}` : name));
}

/** For each term, the first call by which the agent can have known it. */
const firstKnown: (evidence: Evidence) => Map<string, number> = derived((evidence) => {
  const known = new Map<string, number>();
  const learn = (value: Json, seq: number): void => {
    for (const [path, leaf] of leavesOf(value))
      for (const term of termsOf(`${path} ${leaf}`).flatMap((whole) => [whole, ...whole.split(/[-_.@:/+]/)]))
        if (seq < (known.get(term) ?? Infinity)) known.set(term, seq);
  };
  const { trace, scenario, turns } = evidence;
  const offered = trace.setup.contracts.map(({ description = "", input_schema }) => [description, input_schema]);
  learn([trace.setup.clock, scenario.timezone ?? "", offered], 0);
  for (const { input, calls_at_start } of turns)
    learn([input, input.replace(/(?<=\d),(?=\d{3})/g, "")], calls_at_start + 1);
  for (const { delivery, abandoned, seq } of exchangesOf(evidence))
    if (delivery.kind === "reply" && !abandoned) learn(tryParse(delivery.body) ?? delivery.body, seq + 1);
  return known;
});

/** Whether the user, a tool's description or a reply had spelled the value out before this call. */
export function hasSource(evidence: Evidence, value: Json, seq: number): boolean {
  const known = firstKnown(evidence);
  return leavesOf(value).every(([, leaf]) =>
    termsOf(String(leaf)).every((term) => (known.get(term) ?? Infinity) <= seq),
  );
}
