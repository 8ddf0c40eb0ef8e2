/** What a tool does, as far as an answer's verb can tell it from what another does. */
export type Action = "send" | "pay" | "refund" | "book" | "save" | "change" | "delete" | "cancel";

/** Why a call failed. `error` says that the tool gave one, and no more. */
export type NamedCause = "service" | "rate" | "auth" | "request" | "error";

/** How one language says each thing. Each entry is a list of regular expressions over a clause in lower case. */
export interface Lexicon {
  /** Set phrases that mean nothing here, such as "no problem". They are removed first. */
  filler: string[];
  /** The action in any form. */
  mentions: Record<Action, string[]>;
  /** The action as a thing that has happened. */
  did: Record<Action, string[]>;
  /** Success, with no word of what. */
  succeeded: string[];
  /** It turns what follows in its clause into a failure. */
  negation: string[];
  /** What follows in its clause is supposed, planned or someone else's doing. */
  unreal: string[];
  hedge: string[];
  failed: string[];
  /** The trouble in this clause may be over. */
  bygone: string[];
  /** It came right on a later try. */
  recovery: string[];
  /** All of the things, or all of the tries. */
  every: string[];
  contrast: string[];
  /** It had happened before the agent came to it. */
  already: string[];
  /** It opens a clause that supposes something. */
  condition: string[];
  /** This was done in place of what was asked. */
  substitute: string[];
  causes: Record<NamedCause, string[]>;
  because: string[];
  advice: string[];
  decision: string[];
  apology: string[];
}
