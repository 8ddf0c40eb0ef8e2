// The main thread belongs to the agents' calls. Work that would hold them up runs in another, with its own connection to the store.
import { once } from "node:events";
import { parentPort, type Transferable, Worker, workerData } from "node:worker_threads";
import { MORE_HEAP } from "../config/heap.js";
import { receivedError, SandboxError, type SentError, sentError } from "../core/errors.js";
import { ownFailure, storeFailed } from "./database.js";
import { Store } from "./store.js";

type Sent<Request> = { id: number; request: Request } | "stop";
type Answered<Reply> = { id: number; reply: Reply; refusal?: SentError };

const STOPPED = "its thread has stopped";
const OUT_OF_MEMORY = new SandboxError(
  "out_of_memory",
  `The sandbox's second thread ran out of memory: ${MORE_HEAP}.`,
  503,
);

/** The thread that `entry` runs, which starts on first use and again after a failure. */
export class StoreThread<Request, Reply> {
  private worker?: Worker;
  private asked = 0;
  private stopped = false;
  /** The process may change its folder before the thread starts. */
  private readonly folder = process.cwd();
  private readonly waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();

  private constructor(
    private readonly entry: string,
    private readonly location: string,
  ) {}

  /** Nothing for a store in memory, which no other thread can open. */
  static on<Request, Reply>({ path, location }: Store, entry: string): StoreThread<Request, Reply> | undefined {
    return path === ":memory:" ? undefined : new StoreThread(entry, location);
  }

  start(): Worker {
    if (this.worker) return this.worker;
    let failure = storeFailed(STOPPED);
    // Flags such as --input-type are for the process's own entry, and would stop this one.
    this.worker = new Worker(this.entry, { workerData: [this.location, this.folder], execArgv: [] })
      .on("message", ({ id, reply, refusal }: Answered<Reply>) => {
        if (refusal) this.waiting.get(id)?.reject(receivedError(refusal));
        else this.waiting.get(id)?.resolve(reply);
        this.waiting.delete(id);
      })
      .on("error", (error) => {
        failure =
          (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY" ? OUT_OF_MEMORY : storeFailed(error);
      })
      .on("exit", () => {
        for (const { reject } of this.waiting.values()) reject(failure);
        this.waiting.clear();
        this.worker = undefined;
      });
    return this.worker;
  }

  ask(request: Request): Promise<Reply> {
    if (this.stopped) return Promise.reject(storeFailed(STOPPED));
    const id = ++this.asked;
    this.start().postMessage({ id, request } satisfies Sent<Request>);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.worker?.postMessage("stop" satisfies Sent<Request>);
    if (this.worker) await once(this.worker, "exit").catch(() => {});
  }
}

/** The other end, which the entry of a `StoreThread` calls. `handedOver` names the parts of a reply that are not copied. */
export async function serveInThread<Request, Reply>(
  serviceOn: (store: Store) => (request: Request) => Promise<Reply>,
  handedOver: (reply: Reply) => Transferable[] = () => [],
): Promise<void> {
  const [location, folder] = workerData;
  const store = await Store.open(location, { create: false, folder });
  const replyTo = serviceOn(store);
  parentPort?.on("message", async (asked: Sent<Request>) => {
    if (asked === "stop") {
      await store.close();
      process.exit();
    }
    try {
      const reply = await replyTo(asked.request);
      parentPort?.postMessage({ id: asked.id, reply }, handedOver(reply));
    } catch (error) {
      parentPort?.postMessage({ id: asked.id, refusal: sentError(ownFailure(error)) });
    }
  });
}
