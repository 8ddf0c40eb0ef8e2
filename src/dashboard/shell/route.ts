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

/** Ties a field to one part of a view's query. A filter may be typed, so it leaves no entry in the history. */
export function filterOf(view: string, query: PageRoute["query"]) {
  return (name: string) => ({
    value: query[name],
    onChoose: (value: string) => location.replace(link(view, { ...query, [name]: value })),
  });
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
