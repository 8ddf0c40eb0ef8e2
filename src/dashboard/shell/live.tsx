import { createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { news, request } from "./api.js";
import { type Query, withQuery } from "./route.js";

export const Paused = createContext(false);

const POLL_MS = 700;
/** After a slow answer it waits so many times as long, so that an open page takes little of the machine. The first may be slow for other reasons. */
const REST = 4;

interface Loaded<T> {
  /** Stays while another query loads, and through an error. */
  data?: T;
  error?: string;
  /** Whether `data` answers the present query. */
  fresh: boolean;
}

/** One of the control port's views, kept up to date. One that is asked for `once` changes only with a restart. */
export function useView<T>(name: string, query: Query = {}, { once = false } = {}): Loaded<T> {
  const path = withQuery(`api/dashboard/${name}`, query);
  const [loaded, setLoaded] = useState<{ data?: T; error?: string; from?: string }>({});
  const paused = useRef(false);
  paused.current = useContext(Paused);

  useLayoutEffect(() => {
    let [known, round, timer] = ["", 0, 0];
    const load = async (): Promise<void> => {
      const [mine, startedMs] = [++round, performance.now()];
      clearTimeout(timer);
      try {
        const response = await request(path, { headers: known ? { "if-none-match": known } : {} });
        const data = response.ok && (await response.json());
        if (mine !== round) return;
        known = response.headers.get("etag") ?? known;
        if (data) setLoaded({ data, from: path });
        if (once) return;
      } catch (error) {
        if (mine !== round) return;
        known = "";
        setLoaded((before) => ({ ...before, error: (error as Error).message }));
      }
      timer = window.setTimeout(poll, Math.max(POLL_MS, mine === 1 ? 0 : REST * (performance.now() - startedMs)));
    };
    const poll = (): void => {
      if (paused.current || document.hidden) timer = window.setTimeout(poll, POLL_MS);
      else load();
    };
    load();
    const leaving = new AbortController();
    news.addEventListener("restarted", load, leaving);
    if (!once) news.addEventListener("stored", load, leaving);
    return () => {
      round++;
      clearTimeout(timer);
      leaving.abort();
    };
  }, [path, once]);
  return { data: loaded.data, error: loaded.error, fresh: loaded.from === path };
}

export function Problem({ error }: { error?: string }): VNode | null {
  return error ? (
    <p class="notice bad" role="alert">
      {error}
    </p>
  ) : null;
}

/** What stands in for a view that has not come. */
export function Pending({ error }: { error?: string }): VNode {
  return error ? (
    <Problem error={error} />
  ) : (
    <p class="loading muted" role="status">
      Loading…
    </p>
  );
}

/** Something that a person sets off, one at a time, and why it failed. */
export function useAction(): { busy: boolean; error?: string; act(work: () => Promise<unknown>): void } {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  // The state is as old as the last drawing, and a second click can come before the next.
  const working = useRef(false);
  const set = (next: typeof state): void => {
    working.current = next.busy;
    setState(next);
  };
  const act = (work: () => Promise<unknown>): void => {
    if (working.current) return;
    set({ busy: true });
    work().then(
      () => set({ busy: false }),
      (error: Error) => set({ busy: false, error: error.message }),
    );
  };
  return { ...state, act };
}

/** For a form's `onSubmit`: the page never navigates, and the handler gets the fields. */
export function submitted(handle: (fields: Partial<Record<string, string>>) => void): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement, event.submitter);
    handle(Object.fromEntries(fields) as Record<string, string>);
  };
}
