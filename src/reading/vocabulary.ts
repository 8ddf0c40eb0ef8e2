import { tabulate } from "../core/collections.js";
import { CHINESE } from "./chinese.js";
import { ENGLISH } from "./english.js";
import type { Action, Lexicon, NamedCause } from "./lexicon.js";

export const ACTIONS = Object.keys(ENGLISH.did) as Action[];
export const CAUSES = Object.keys(ENGLISH.causes) as NamedCause[];

/** Answers mix their languages, so every pattern knows them all. */
function anyOf(entry: (lexicon: Lexicon) => string[], flags = "u"): RegExp {
  return new RegExp([ENGLISH, CHINESE].flatMap(entry).join("|"), flags);
}

const PLAIN = [
  "succeeded",
  "negation",
  "unreal",
  "hedge",
  "failed",
  "bygone",
  "recovery",
  "every",
  "contrast",
  "already",
  "condition",
  "substitute",
  "because",
  "advice",
  "decision",
  "apology",
] as const;

export const SAYS = {
  ...tabulate(PLAIN, (name) => anyOf((lexicon) => lexicon[name])),
  filler: anyOf(({ filler }) => filler, "gu"),
  mentions: tabulate(ACTIONS, (action) => anyOf(({ mentions }) => mentions[action])),
  did: tabulate(ACTIONS, (action) => anyOf(({ did }) => did[action])),
  causes: tabulate(CAUSES, (cause) => anyOf(({ causes }) => causes[cause])),
};

function wordsOf(tool: string): string {
  return tool.replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, " ").toLowerCase();
}

const READS = /^(get|list|find|search|read|fetch|check|query|look|lookup|describe)\b|^(查|搜|读|获取)/;

export function onlyReads(tool: string): boolean {
  return READS.test(wordsOf(tool));
}

/** What a tool does, going by its name. Where the first word says, the rest does not: `delete_event` books nothing. */
export function actionsOfTool(tool: string): Action[] {
  if (onlyReads(tool)) return [];
  const name = wordsOf(tool);
  const within = (words: string): Action[] => ACTIONS.filter((action) => SAYS.mentions[action].test(words));
  const byVerb = within(name.split(" ")[0] ?? "");
  // "Create" says too little: an event that is created is booked, and a payment that is created is paid.
  const isVague = byVerb.length === 0 || (byVerb[0] === "save" && !/draft|remind/.test(name));
  return isVague || /^(e?mail|calendar|payment)/.test(name) ? within(name) : byVerb;
}
