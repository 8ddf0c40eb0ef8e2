import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useConnection } from "./connection.js";
import { Button } from "./parts.js";
import { link } from "./route.js";

const SECTIONS = ["Traces", "Clusters", "Runs", "Searches", "Review", "Tools"] as const;
export type Section = (typeof SECTIONS)[number];

const THEME = "toolquake-theme";

/** Follows the system until a person chooses. */
function ThemeButton(): VNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem(THEME));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
  }, [chosen]);
  const turn = (): void => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = (chosen ?? system) === "dark" ? "light" : "dark";
    if (other === system) localStorage.removeItem(THEME);
    else localStorage.setItem(THEME, other);
    setChosen(localStorage.getItem(THEME));
  };
  return (
    <Button class="quiet" onClick={turn} aria-label="Switch between light and dark" title="Light or dark">
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </Button>
  );
}

type BarProps = { section?: Section; paused: boolean; onPause(paused: boolean): void };

function LiveButton({ paused, onPause }: BarProps): VNode {
  const connected = useConnection(paused);
  const [word, tone, title] = paused
    ? ["Paused", "plain", "Follow new calls again"]
    : connected
      ? ["Live", "good", "Pause the updates"]
      : ["Offline", "bad", "The sandbox does not answer, so this page may be out of date"];
  return (
    <Button class={`quiet pulse ${tone}`} onClick={() => onPause(!paused)} title={title} aria-live="polite">
      {word}
    </Button>
  );
}

export function Bar({ section, ...pausing }: BarProps): VNode {
  return (
    <header class="top">
      <a class="logo" href={link("traces")}>
        <img src="icon.svg" alt="" width="24" height="24" /> toolquake
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map((name) => (
          <a key={name} href={link(name.toLowerCase())} aria-current={name === section ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <LiveButton {...pausing} />
      <ThemeButton />
    </header>
  );
}
