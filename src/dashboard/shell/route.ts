import { useLayoutEffect } from "preact/hooks";
import { currentVisit, filterTo, type PageRoute } from "./history.js";

export type Query = Record<string, string | number | null | undefined>;

export type { PageRoute };

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Every link is made here, so none can lead away from the page, whatever the store holds. */
export function link(view: string, query: Query = {}): string {
  return withQuery(`#/${view}`, query);
}

/** Ties a field to one part of a view's query. Back undoes a choice, or all that was typed in one go. */
export function filterOf(view: string, query: PageRoute["query"]) {
  return (name: string) => ({
    value: query[name],
    onChoose: (value: string) => filterTo(link(view, { ...query, [name]: value })),
    onType: (value: string) => filterTo(link(view, { ...query, [name]: value }), name),
  });
}

/** For scrolling to what a link asked for, once `ready`. It does not run after a filter, nor on Back or a reload. */
export function useLanding(ready: boolean, land: () => void): void {
  const visit = currentVisit();
  useLayoutEffect(() => {
    if (ready && visit.arrival === "linked") land();
  }, [ready, visit]);
}
