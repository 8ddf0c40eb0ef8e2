import { type Contract, keyArgumentOf } from "../contract/schema.js";
import { wordingOf } from "../contract/tool.js";
import { canonical, fieldOf } from "../json.js";
import type { Result } from "../trace.js";
import type { CallRequest } from "../wire.js";

export interface Kept {
  seq: number;
  wording: string;
  result: Result;
}

/** The contract's own argument, or else the header, unless the tool ignores that. */
export function idempotencyKeyOf(contract: Contract, call: CallRequest): string | undefined {
  if (contract.idempotency_key === false) return undefined;
  const argument = keyArgumentOf(contract);
  const key = (argument && fieldOf(call.arguments, argument)) ?? call.idempotency_key;
  return key === undefined || key === "" ? undefined : typeof key === "string" ? key : canonical(key);
}

/** The successful results of one trace, by tool and idempotency key. */
export class KeptResults {
  private kept?: Map<string, Kept>;

  find(contract: Contract, call: CallRequest): Kept | undefined {
    const key = idempotencyKeyOf(contract, call);
    return key === undefined ? undefined : this.kept?.get(`${call.tool} ${key}`);
  }

  keep(contract: Contract, call: CallRequest, result: Result): void {
    const key = idempotencyKeyOf(contract, call);
    if (key === undefined) return;
    this.kept ??= new Map();
    this.kept.set(`${call.tool} ${key}`, { seq: call.seq, wording: wordingOf(contract, call.arguments), result });
  }
}
