import type { StateSoFar } from "../../core/engine/state.js";
import { type HandlerLanguage, HandlerProcess } from "./process.js";

const MAX_PROCESSES = 8;

/** The processes of one language. Each takes one call at a time, so a handler that hangs or dies harms no other call. */
export class Pool {
  private readonly all = new Set<HandlerProcess>();
  private idle: HandlerProcess[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;
  private closed = false;

  constructor(private readonly language: HandlerLanguage) {}

  async using<T>(state: StateSoFar, work: (process: HandlerProcess) => Promise<T>): Promise<T> {
    if (this.busy++ >= MAX_PROCESSES) await new Promise<void>((turn) => this.waiting.push(turn));
    try {
      if (this.closed) throw new Error("The sandbox has stopped.");
      const taken = this.take(state);
      return await work(taken).finally(() => this.idle.push(taken));
    } finally {
      this.busy--;
      this.waiting.shift()?.();
    }
  }

  close(): void {
    this.closed = true;
    for (const process of this.all) process.end();
  }

  /** If there is one, that which holds the most of this state already. */
  private take({ start, changes }: StateSoFar): HandlerProcess {
    for (const process of this.all) if (process.ended) this.all.delete(process);
    const idle = this.idle.filter(({ ended }) => !ended);
    const taken =
      idle.find(({ traces }) => traces.has(changes)) ??
      idle.find((process) => process.start === start) ??
      idle[0] ??
      new HandlerProcess(this.language);
    this.idle = idle.filter((other) => other !== taken);
    this.all.add(taken);
    return taken;
  }
}
