import { cached } from "../collections.js";
import { pathArguments } from "../contract/route.js";
import type { Contract } from "../contract/schema.js";
import { declaredFields, partsOf } from "../contract/schema-parts.js";
import { identityOf, wordingOf } from "../contract/tool.js";
import { canonical, isObject, type JsonObject, withoutField } from "../json.js";
import { withDigits } from "../long-integers.js";
import type { Pin } from "../trace.js";
import type { CallRequest } from "../wire.js";
import type { World } from "./world.js";

const CACHE_BUSTER = /^_*(t|ts|time(stamp)?|nonce|rand(om)?|cb|(no)?_?cache(_?bust(er)?)?)?$/i;

type Asked = Pick<Pin, "tool" | "arguments" | "long_integers" | "result" | "writes" | "bad"> &
  Partial<Pick<CallRequest, "via">>;

/** Pairs each live call of a replay with the recorded call whose faults it takes, and whose data if the source is real. */
export class Twins<Live = Asked> {
  /** Latest first, so that the next twin pops off the end. */
  private readonly waiting = new Map<string, Pin[]>();
  private readonly used = new Set<Pin>();

  /** A call's keys go from the closest likeness to the loosest. */
  constructor(
    pins: Pin[],
    private readonly keysOf: (call: Live | Pin) => string[],
  ) {
    for (const pin of pins.toReversed()) {
      for (const [rank, key] of keysOf(pin).entries()) cached(this.waiting, `${rank} ${key}`, () => []).push(pin);
    }
  }

  take(call: Live): Pin | undefined {
    for (const [rank, key] of this.keysOf(call).entries()) {
      const candidates = this.waiting.get(`${rank} ${key}`) ?? [];
      for (let pin = candidates.pop(); pin; pin = candidates.pop()) {
        if (this.used.has(pin)) continue;
        this.used.add(pin);
        return pin;
      }
    }
    return undefined;
  }
}

/** The loosest likeness will do for a fault, but not for a real service's data. */
export function likenessesOf(call: Asked, world: World): string[] {
  const { tool, arguments: given, long_integers, result } = call;
  const target = world.targetOf(call);
  if (!target || call.bad) return [];
  const { contract, real } = target;
  const input = withDigits(given, long_integers);
  const likenesses = [
    canonical(input),
    wordingOf(contract, input),
    ...(real && isObject(input) ? resourceOf(contract, input) : []),
    ...(real && result ? [] : [identityOf(contract, input)]),
  ];
  return likenesses.map((likeness) => `${tool} ${likeness}`);
}

/** The arguments without a cache-buster; then just those that name a resource, if any do. */
function resourceOf(contract: Contract, input: JsonObject): string[] {
  const { input_schema, identity, http } = contract;
  const declared = declaredFields(partsOf(input_schema, input_schema));
  const busters = Object.keys(input).filter((name) => CACHE_BUSTER.test(name) && !declared.includes(name));
  const inPath = pathArguments(http?.path ?? "");
  // The query of a GET chooses its data as much as the path does, unless the contract names other arguments or none.
  const byPathAlone =
    identity === undefined || (identity.length > 0 && identity.every((name) => inPath.includes(name)));
  const isNamed = !byPathAlone || (inPath.length > 0 && http?.method !== "GET");
  const named = isNamed ? [identityOf({ identity: [...(identity ?? []), ...inPath] }, input)] : [];
  return [wordingOf(contract, withoutField(input, ...busters)), ...named];
}
