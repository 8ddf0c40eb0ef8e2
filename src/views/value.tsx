import type { ComponentChildren, VNode } from "preact";
import { useKept } from "./kept.js";

const MAX_SHOWN_CHARS = 4000;
const NAMING_CHARS = 40;
/** A report is drawn outside a browser, and has no script for a button to run. */
const HAS_SCRIPT = "document" in globalThis;

export function cut(text: string, chars = MAX_SHOWN_CHARS): string {
  if (text.length <= chars) return text;
  return `${text.slice(0, chars).replace(/[\ud800-\udbff]$/, "")}… (${text.length - chars} more characters)`;
}

/** Text that may be long: its `short` form, with a button for all of it. */
export function LongText({ text, short = cut(text) }: { text: string; short?: string }): VNode {
  const [isWhole, setWhole] = useKept(`whole ${text.length} ${text.slice(0, NAMING_CHARS)}`, false);
  return (
    <>
      {isWhole ? text : short}
      {HAS_SCRIPT && short !== text && (
        <button type="button" class="more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}

interface ValueProps {
  label: string;
  note?: string | false | null;
  value?: unknown;
  /** In place of the value. */
  children?: ComponentChildren;
}

/** A labelled value. Text stays as it is, and anything else is shown as JSON. */
export function Value({ label, note, value = null, children }: ValueProps): VNode {
  return (
    <figure class="value">
      <figcaption>
        {label} {note && <small>{note}</small>}
      </figcaption>
      <pre>{children ?? <LongText text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />}</pre>
    </figure>
  );
}
