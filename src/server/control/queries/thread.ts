// SQLite is synchronous, and the main thread belongs to the agents' calls. So people's queries run in another.
import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import type { Hono } from "hono";
import { messageOf, SandboxError } from "../../../core/errors.js";

interface ThreadRequest {
  id: number;
  url: string;
  /** The `If-None-Match` header. */
  known: string;
}

interface ThreadResponse {
  id: number;
  status: number;
  headers: [string, string][];
  body: ArrayBuffer | ReadableStream;
}

export interface Queries {
  /** Gets ready, since a request is coming. */
  start(): void;
  fetch(request: Request): Promise<Response>;
  stop(): Promise<void>;
}

export function unreadable(cause: unknown): SandboxError {
  return new SandboxError("store_failed", `The sandbox could not read its store: ${messageOf(cause)}`, 503);
}

/** Hands GET requests to the thread that `entry` runs, which starts on first use and again after a failure. */
export class QueryThread implements Queries {
  private worker?: Worker;
  private asked = 0;
  private readonly waiting = new Map<number, { resolve(answer: ThreadResponse): void; reject(error: Error): void }>();

  constructor(
    private readonly entry: string,
    private readonly storePath: string,
  ) {}

  start(): Worker {
    if (this.worker) return this.worker;
    let cause = "it has stopped";
    // Flags such as --input-type are for the process's own entry, and would stop this one.
    this.worker = new Worker(this.entry, { workerData: this.storePath, execArgv: [] })
      .on("message", (answer: ThreadResponse) => {
        this.waiting.get(answer.id)?.resolve(answer);
        this.waiting.delete(answer.id);
      })
      .on("error", (error) => {
        cause = messageOf(error);
      })
      .on("exit", () => {
        for (const { reject } of this.waiting.values()) reject(unreadable(cause));
        this.waiting.clear();
        this.worker = undefined;
      });
    return this.worker;
  }

  async fetch({ url, headers: sent }: Request): Promise<Response> {
    const id = ++this.asked;
    this.start().postMessage({ id, url, known: sent.get("if-none-match") ?? "" } satisfies ThreadRequest);
    const { status, headers, body } = await new Promise<ThreadResponse>((resolve, reject) =>
      this.waiting.set(id, { resolve, reject }),
    );
    return new Response(status === 304 ? null : body, { status, headers });
  }

  async stop(): Promise<void> {
    this.worker?.postMessage("stop");
    if (this.worker) await once(this.worker, "exit").catch(() => {});
  }
}

/** The other end: what the entry of a `QueryThread` calls. Its `workerData` is the store's path. */
export function serveQueries(app: Hono, close: () => Promise<void>): void {
  parentPort?.on("message", async (question: ThreadRequest | "stop") => {
    if (question === "stop") {
      await close();
      process.exit();
    }
    const response = await app.fetch(new Request(question.url, { headers: { "if-none-match": question.known } }));
    // A download may be larger than memory.
    const body = (response.headers.has("content-disposition") && response.body) || (await response.arrayBuffer());
    const answer: ThreadResponse = { id: question.id, status: response.status, headers: [...response.headers], body };
    parentPort?.postMessage(answer, [body as ArrayBuffer]);
  });
}
