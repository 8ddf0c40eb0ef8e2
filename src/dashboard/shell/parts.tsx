// The small pieces that several views are made of.
import type { ButtonHTMLAttributes, ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface HeadingProps {
  title: string;
  badge?: ComponentChildren;
  above?: ComponentChildren;
  facts?: ComponentChildren[];
  /** Buttons. */
  children?: ComponentChildren;
}

/** Takes the focus when its view opens, as a new page would. */
export function Heading({ title, badge, above, facts = [], children }: HeadingProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · toolquake`;
  }, [title]);
  useEffect(() => {
    if (!document.querySelector("main :focus")) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div class="heading">
      <div>
        {above && <p class="crumbs">{above}</p>}
        <h1 ref={heading} tabIndex={-1}>
          {title} {badge}
        </h1>
        <p class="facts muted">{facts.map((fact) => fact && <span>{fact}</span>)}</p>
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Button(props: Omit<ButtonHTMLAttributes<HTMLButtonElement>, "type">): VNode {
  return <button type="button" {...props} />;
}

/** Nothing where there is nowhere to go. */
export function LinkButton({ to, children }: { to?: string | false; children: string }): VNode | null {
  return to ? (
    <a class="button" href={to}>
      {children}
    </a>
  ) : null;
}

/** A command or an address. Browsers offer the clipboard only on loopback or HTTPS; elsewhere a click selects it. */
export function Copyable({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState("");
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => {},
    );
  return (
    <div class="copyable">
      <pre class="command">{text}</pre>
      {navigator.clipboard && (
        <Button onClick={copy} aria-live="polite">
          {copied === text ? "Copied" : "Copy"}
        </Button>
      )}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  value?: string;
  /** The words for no choice. */
  any?: string;
  options: (string | [value: string, words: string])[];
  onChoose(value: string): void;
}

export function Choice({ label, value = "", any, options, onChoose }: ChoiceProps): VNode {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const listed = !value || pairs.some(([offered]) => offered === value) ? pairs : [[value, value], ...pairs];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
        {any && <option value="">{any}</option>}
        {listed.map(([offered, words]) => (
          <option key={offered} value={offered}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

type PagerProps = { page: number; pages: number; linkTo(page: number): string };

export function Pager({ page, pages, linkTo }: PagerProps): VNode | null {
  if (pages <= 1 && page === 1) return null;
  const step = (to: number, words: string): VNode | false =>
    to !== page && to >= 1 && to <= pages && <LinkButton to={linkTo(to)}>{words}</LinkButton>;
  return (
    <p class="pager">
      {page > 2 && step(1, "First")}
      {step(page - 1, "Previous")}
      <span class="muted">
        Page {page} of {pages}
      </span>
      {step(page + 1, "Next")}
      {page < pages - 1 && step(pages, "Last")}
    </p>
  );
}

const COLUMN_CLASSES: Record<string, string> = { Calls: "count", Started: "when" };

export function ColumnNames({ names }: { names: string[] }): VNode {
  const cell = (name: string): VNode => <span class={COLUMN_CLASSES[name]}>{name}</span>;
  return (
    <div class="row head" aria-hidden="true">
      {names.map(cell)}
    </div>
  );
}

/** For a list that is paged by a cursor. */
export function Older({ newest, older }: { newest?: string | false; older?: string | false }): VNode {
  return (
    <p class="pager">
      <LinkButton to={newest}>Newest</LinkButton>
      <LinkButton to={older}>Older</LinkButton>
    </p>
  );
}

const TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

export function timeOf(time: string): string {
  const ms = Date.parse(time);
  return Number.isNaN(ms) ? time : TIME.format(ms);
}

export function When({ time }: { time: string }): VNode {
  return <time title={time}>{timeOf(time)}</time>;
}

/** A minted id by its start, and one that a person chose in full. */
export function short(id: string): string {
  return /^[0-9a-f]{32}$/.test(id) ? id.slice(0, 8) : id;
}
