import type { ComponentChildren, VNode } from "preact";

const MAX_SHOWN_CHARS = 4000;

export function cut(text: string, chars = MAX_SHOWN_CHARS): string {
  if (text.length <= chars) return text;
  return `${text.slice(0, chars).replace(/[\ud800-\udbff]$/, "")}… (${text.length - chars} more characters)`;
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
      <pre>{children ?? cut(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>
    </figure>
  );
}
