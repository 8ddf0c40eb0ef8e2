// SQLite is synchronous, so people's queries run in a thread of their own. These are its two ends.
import type { Hono } from "hono";
import type { Store } from "../../../store/store.js";
import { type StoreThread, serveInThread } from "../../../store/thread.js";

interface ThreadRequest {
  url: string;
  /** The `If-None-Match` header. */
  known: string;
}

interface ThreadResponse {
  status: number;
  headers: [string, string][];
  body: ArrayBuffer | ReadableStream;
}

export type QueryThread = StoreThread<ThreadRequest, ThreadResponse>;

export interface Queries {
  /** Gets ready, since a request is coming. */
  start(): void;
  fetch(request: Request): Promise<Response>;
  stop(): Promise<void>;
}

/** Hands GET requests to the thread. */
export function queriesThrough(thread: QueryThread): Queries {
  return {
    start: () => thread.start(),
    async fetch({ url, headers: sent }) {
      const { status, headers, body } = await thread.ask({ url, known: sent.get("if-none-match") ?? "" });
      return new Response(status === 304 ? null : body, { status, headers });
    },
    stop: () => thread.stop(),
  };
}

export function serveQueries(appOn: (store: Store) => Hono): Promise<void> {
  const serviceOn = (store: Store) => {
    const app = appOn(store);
    return async ({ url, known }: ThreadRequest): Promise<ThreadResponse> => {
      const response = await app.fetch(new Request(url, { headers: { "if-none-match": known } }));
      // A download may be larger than memory.
      const body = (response.headers.has("content-disposition") && response.body) || (await response.arrayBuffer());
      return { status: response.status, headers: [...response.headers], body };
    };
  };
  return serveInThread(serviceOn, ({ body }) => [body as ArrayBuffer]);
}
