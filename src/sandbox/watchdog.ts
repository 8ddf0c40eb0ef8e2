// A pattern such as (a+)+ can take years over one argument, and every other call would wait behind it.
import { createContext, Script } from "node:vm";
import { memoized } from "../core/collections.js";
import type { Contract } from "../core/contract/schema.js";
import { SandboxError } from "../core/errors.js";
import type { Json } from "../core/json.js";

const MAX_CHECK_S = 3;

/** By what a contract's schemas hold, how long a value may be and yet surely be quick to check. */
const QUICK_CHARS: [RegExp, number][] = [
  [/"pattern":"(?:[^"\\]|\\.)*\)[*+{]|"patternProperties":/, 0],
  [/"pattern":"/, 256],
  [/"format":"|"uniqueItems":true/, 4096],
];

const quickCharsOf = memoized(({ input_schema, output_schema }: Contract) => {
  const schemas = JSON.stringify([input_schema, output_schema]);
  return QUICK_CHARS.find(([sign]) => sign.test(schemas))?.[1] ?? Number.POSITIVE_INFINITY;
});
const script = new Script("work()");
let context: object | undefined;

/** Watching costs as much as a whole call, so most calls are not watched. */
function mayStall(contract: Contract, value: Json): boolean {
  const most = quickCharsOf(contract);
  return Number.isFinite(most) && JSON.stringify(value).length > most;
}

/** Runs work that holds `value` against a tool's schemas. Out of time, it is cut off wherever it stands. */
export function inTime<T>(contract: Contract | undefined, value: Json, work: () => T): T {
  if (!contract || !mayStall(contract, value)) return work();
  context ??= createContext();
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: MAX_CHECK_S * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    const cause = `Checking this call of ${contract.tool_name} took over the limit of ${MAX_CHECK_S} s.`;
    const remedy = "Send less, or look in its schemas for a pattern with a repeat inside a repeat.";
    throw new SandboxError("check_too_slow", `${cause} ${remedy}`);
  } finally {
    Object.assign(context, { work: undefined });
  }
}
