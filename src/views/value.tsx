import type { VNode } from "preact";

const MAX_SHOWN_CHARS = 4000;

export function cut(text: string, chars = MAX_SHOWN_CHARS): string {
  if (text.length <= chars) return text;
  return `${text.slice(0, chars).replace(/[\ud800-\udbff]$/, "")}… (${text.length - chars} more characters)`;
}

/** A labelled value. Text stays as it is, and anything else is shown as JSON. */
export function Value({ label, value }: { label: string; value: unknown }): VNode {
  return (
    <div class="value">
      <h5>{label}</h5>
      <pre>{cut(typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2))}</pre>
    </div>
  );
}
