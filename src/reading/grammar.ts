import { tabulate } from "../core/collections.js";
import { CHINESE } from "./chinese.js";
import { ENGLISH, type Phrases } from "./english.js";

/** Why a call failed. `error` says that the tool gave one, and no more. */
export type NamedCause = keyof Phrases["causes"];
type Phrase = Exclude<keyof Phrases, "causes" | "news" | "state">;

export const CAUSES = Object.keys(ENGLISH.causes) as NamedCause[];
const PHRASES = Object.keys(ENGLISH).filter((name) => typeof ENGLISH[name as Phrase] === "string") as Phrase[];

/** Answers mix their languages, so every pattern knows them all. */
export const SAYS = {
  ...tabulate(PHRASES, (name) => new RegExp(`${ENGLISH[name]}|${CHINESE[name]}`, name === "filler" ? "gu" : "u")),
  ...tabulate(["news", "state"], (name) => [...ENGLISH[name], ...CHINESE[name]].map((form) => new RegExp(form, "gu"))),
  causes: tabulate(CAUSES, (cause) => new RegExp(`${ENGLISH.causes[cause]}|${CHINESE.causes[cause]}`, "u")),
};
