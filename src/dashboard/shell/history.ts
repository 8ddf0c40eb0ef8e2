// What Back brings back: each entry of the history has its scroll position, and each page what `useKept` holds.
import { useLayoutEffect, useReducer } from "preact/hooks";
import type { KeptState } from "../../views/kept.js";

export interface PageRoute {
  view: string;
  query: Partial<Record<string, string>>;
}

interface Entry {
  id: string;
  /** Entries that differ only by a filter or a page number are one page, and share what is kept. */
  page: string;
  /** The field whose typing made this entry. */
  typed?: string;
}

/** `filtered` stays where it is, `linked` starts at the top, and `returned` goes to where it was left. */
type Arrival = "filtered" | "linked" | "returned";

interface Visit {
  entry: Entry;
  route: PageRoute;
  arrival: Arrival;
  kept: KeptState;
}

const STORED = "toolquake-history";
/** Of entries and pages together. A browser keeps about 50 entries. */
const MAX_REMEMBERED = 200;
const MAX_RESTORING_MS = 5000;

const remembered = new Map<string, Record<string, unknown>>(JSON.parse(sessionStorage.getItem(STORED) ?? "[]"));
const listeners = new Set<() => void>();
let visit: Visit | undefined;
let restoring: AbortController | undefined;

function keptUnder(id: string): KeptState {
  const values = remembered.get(id) ?? {};
  remembered.delete(id);
  remembered.set(id, values);
  return {
    get: (key) => values[key],
    set: (key, value) => {
      values[key] = value;
    },
  };
}

/** For what belongs to no one page. */
export const keptForTab = (): KeptState => keptUnder("tab");

function routeOf(hash: string): PageRoute {
  const [, view = "", search] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { view: view || "traces", query: Object.fromEntries(new URLSearchParams(search)) };
}

/** The page fills in as its data comes, so this holds on until the person scrolls. */
function restoreScroll(top: number): void {
  restoring = new AbortController();
  const mine = restoring;
  const { style } = document.documentElement;
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  style.overflowAnchor = "none";
  mine.signal.onabort = () => {
    observer.disconnect();
    style.overflowAnchor = "";
  };
  for (const input of ["wheel", "pointerdown", "keydown"]) addEventListener(input, () => mine.abort(), mine);
  setTimeout(() => mine.abort(), MAX_RESTORING_MS);
}

function rememberScroll(): void {
  if (visit) keptUnder(visit.entry.id).set("top", scrollY);
}

function arrive(how: Arrival, typed?: string): Visit {
  rememberScroll();
  restoring?.abort();
  const route = routeOf(location.hash);
  const samePage = visit?.route.view === route.view && visit.route.query.id === route.query.id && visit.entry.page;
  const known: Entry | null = history.state;
  const id = Math.random().toString(36).slice(2);
  const entry = known ?? { id, page: samePage || `page ${id}`, typed };
  history.replaceState(entry, "");
  visit = { entry, route, arrival: known ? "returned" : how, kept: keptUnder(entry.page) };
  if (known) restoreScroll(Number(keptUnder(entry.id).get("top") ?? 0));
  else if (how === "linked") scrollTo(0, 0);
  for (const listener of listeners) listener();
  return visit;
}

export function currentVisit(): Visit {
  return visit ?? arrive("linked");
}

/** Changes the address and stays in place. All the keystrokes in one `typed` field make one step for Back. */
export function filterTo(address: string, typed?: string): void {
  if (typed && typed === visit?.entry.typed) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  arrive("filtered", typed);
}

/** Draws its component again whenever the address changes. */
export function useVisit(): Visit {
  const [, redraw] = useReducer<number, void>((drawn) => drawn + 1, 0);
  useLayoutEffect(() => {
    listeners.add(redraw);
    return () => listeners.delete(redraw);
  }, []);
  return currentVisit();
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  // A link to the address that is already shown keeps its entry.
  if (history.state?.id !== visit?.entry.id) arrive("linked");
});
addEventListener("pagehide", () => {
  rememberScroll();
  sessionStorage.setItem(STORED, JSON.stringify([...remembered].slice(-MAX_REMEMBERED)));
});
