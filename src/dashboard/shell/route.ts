import { useEffect, useState } from "preact/hooks";

export type Query = Record<string, string | number | null | undefined>;

export interface PageRoute {
  view: string;
  query: Partial<Record<string, string>>;
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Every link is made here, so none can lead away from the page, whatever the store holds. */
export function link(view: string, query: Query = {}): string {
  return withQuery(`#/${view}`, query);
}

/** For a filter that is being typed: it leaves no entry in the history. */
export function refine(view: string, query: Query): void {
  location.replace(link(view, query));
}

function currentRoute(): PageRoute {
  const [, view = "", search] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view: view || "traces", query: Object.fromEntries(new URLSearchParams(search)) };
}

export function useRoute(): PageRoute {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
