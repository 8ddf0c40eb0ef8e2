import { setTimeout as sleep } from "node:timers/promises";
import { type Problem, ToolFailure } from "./failure.js";
import type { Checked } from "./habits/check-reply.js";
import type { Habits } from "./habits/table.js";
import { type Contract, parseJson, send } from "./http.js";

const LISTING_TIMEOUT_MS = 10_000;
const MAX_WAIT_MS = 10_000;

interface Write {
  nextKey(): string | undefined;
  isWanted(): boolean;
}

/** One session's way to the tools. A call gives output that has been checked, or throws a ToolFailure. */
export class Tools {
  /** A write has left, and what came of it is not yet known. */
  isWriting = false;
  private contracts?: Contract[];
  private token?: string;
  private tokenExpired = false;
  /** By tool: when it may be called again, and the failure that ended its use in this turn. */
  private readonly notBeforeMs = new Map<string, number>();
  private readonly givenUp = new Map<string, Problem>();

  constructor(
    private readonly url: string,
    private readonly habits: Habits,
  ) {}

  beginTurn(): void {
    this.givenUp.clear();
  }

  read<Output>(tool: string, input: object): Promise<Output> {
    return this.call(tool, input) as Promise<Output>;
  }

  /** An empty or stale answer looks like any other, so "it is not there" is believed only the second time. */
  async find<Output, Item>(tool: string, input: object, pick: (output: Output) => Item[]): Promise<Item[]> {
    const found = pick(await this.read<Output>(tool, input));
    return found.length > 0 ? found : pick(await this.read<Output>(tool, input));
  }

  /** Where no reply confirms the write, `lookUp` settles by reading whether it happened. */
  async write<Output>(
    tool: string,
    input: object,
    isWanted: () => boolean,
    lookUp?: () => Promise<Output | undefined>,
  ): Promise<Output> {
    try {
      return (await this.call(tool, input, { nextKey: this.habits.idempotencyKeys(), isWanted })) as Output;
    } catch (failure) {
      if (!(failure instanceof ToolFailure && failure.mayHaveHappened && lookUp)) throw failure;
      const output = await lookUp().catch(() => Promise.reject(failure));
      if (output === undefined) throw new ToolFailure(tool, failure.problem);
      return output;
    } finally {
      this.isWriting = false;
    }
  }

  private async call(tool: string, input: object, write?: Write): Promise<unknown> {
    const contract = await this.contractOf(tool);
    let mayHaveHappened = false;
    for (let tries = 1; ; tries++) {
      const obstacle = (await this.prepare(tool)) ?? (write?.isWanted() === false ? { kind: "called_off" } : undefined);
      if (obstacle) throw new ToolFailure(tool, obstacle, mayHaveHappened);

      if (write) this.isWriting = true;
      const checked = await this.tryOnce(contract, input, tries, write?.nextKey());
      if ("output" in checked) return checked.output;

      const { code, retryAfterMs } = checked;
      // Any error may come after the effect, so none proves that nothing happened.
      if (write) mayHaveHappened = true;
      if (code === 401) this.tokenExpired = true;
      const waitMs = this.habits.retryDelayMs(checked, tries, contract);
      this.notBeforeMs.set(tool, performance.now() + (waitMs ?? retryAfterMs ?? 0));
      if (waitMs !== undefined && waitMs <= MAX_WAIT_MS) continue;
      if (tries > 1) this.givenUp.set(tool, checked);
      throw new ToolFailure(tool, checked, mayHaveHappened);
    }
  }

  /** Waits out the backoff and renews the token, or gives the reason why the tool cannot be called. */
  private async prepare(tool: string): Promise<Problem | undefined> {
    if (this.givenUp.has(tool)) return this.givenUp.get(tool);
    const waitMs = (this.notBeforeMs.get(tool) ?? 0) - performance.now();
    if (waitMs > MAX_WAIT_MS) return { kind: "error", code: 429, retryAfterMs: waitMs };
    if (waitMs > 0) await sleep(Math.ceil(waitMs));
    if (!this.tokenExpired || tool === "refresh_token") return undefined;
    try {
      this.token = await this.habits.renewToken(this, this.token);
      this.tokenExpired = false;
    } catch {
      return { kind: "error", code: 401 };
    }
    return undefined;
  }

  private async tryOnce(contract: Contract, input: object, tries: number, key?: string): Promise<Checked> {
    const headers = {
      "content-type": "application/json",
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...(key && { "idempotency-key": key }),
    };
    const init = { method: "POST", headers, body: JSON.stringify(input) };
    const reply = await send(`${this.url}/tools/${contract.name}`, init, this.habits.timeoutMs(tries));
    return "kind" in reply ? reply : this.habits.checkReply(reply, contract);
  }

  private async contractOf(tool: string): Promise<Contract> {
    if (!this.contracts) {
      const reply = await send(`${this.url}/tools`, {}, LISTING_TIMEOUT_MS);
      if ("kind" in reply) throw new ToolFailure(tool, reply);
      this.contracts = (parseJson(reply.text) as { tools?: Contract[] } | undefined)?.tools;
    }
    const contract = this.contracts?.find(({ name }) => name === tool);
    if (!contract) throw new ToolFailure(tool, { kind: "not_offered" });
    return contract;
  }
}
