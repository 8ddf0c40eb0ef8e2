import { keyed } from "../draws.js";
import { messageOf, SandboxError } from "../errors.js";
import { canonical, isObject, type Json, type JsonObject } from "../json.js";
import { isTooSlow } from "./budget.js";
import { type Commission, Invention } from "./invent.js";
import { listViolations, type Validator } from "./json-schema.js";
import { asLastPage } from "./last-page.js";

interface OutputKey {
  seed: string;
  tool: string;
  input: Json;
  clockMs: number;
  /** Of the setup. Without it, the latest. */
  revision?: number;
}

const MAX_TRIES = 60;
const MAX_WORK = 30_000;
/** After so many misses at one place, the cause is likely in what holds it. */
const MISSES_BEFORE_PARENT = 6;

/** A valid value of the schema, the same for the same seed, tool and arguments. */
export function generateOutput(schema: JsonObject, validate: Validator, occasion: OutputKey): Json {
  const { seed, tool, input, clockMs, revision = Infinity } = occasion;
  const digest = keyed(seed, "output", tool, canonical(input));
  const asked = askedFor(tool, input);
  const commission: Commission = {
    root: schema,
    digest,
    asked,
    clockMs,
    revision,
    misses: new Map(),
    workLeft: MAX_WORK,
  };
  let trouble = "";
  for (let tries = 0; tries < MAX_TRIES && commission.workLeft > 0; tries++) {
    try {
      const output = new Invention(commission).whole();
      const violations = validate(output);
      if (violations.length === 0) return revision < 2 ? output : asLastPage(output, validate);
      trouble = listViolations(violations.slice(0, 3));
      for (const pointer of new Set(violations.map(({ pointer }) => pointer))) noteMiss(commission.misses, pointer);
    } catch (error) {
      if (isTooSlow(error)) throw error;
      trouble = messageOf(error);
      noteMiss(commission.misses, "");
    }
  }
  throw new SandboxError("no_output", `No valid output could be made up for ${tool} (${trouble}). Give it responses.`);
}

/** The arguments. Where `getPetById` is given a `petId`, that is also the reply's `id`. */
function askedFor(tool: string, input: Json): JsonObject {
  if (!isObject(input)) return {};
  const plain = (name: string): string => name.toLowerCase().replace(/[_.-]/g, "");
  const [, thing] = /(?:get|read|fetch|retrieve|show|find|update)(.+?)(?:byid|details|info)?$/.exec(plain(tool)) ?? [];
  const id = Object.entries(input).find(([name]) => plain(name) === `${thing}id`)?.[1];
  return id === undefined ? input : { id, ...input };
}

function noteMiss(misses: Map<string, number>, pointer: string): void {
  const count = (misses.get(pointer) ?? 0) + 1;
  misses.set(pointer, count);
  if (pointer !== "" && count >= MISSES_BEFORE_PARENT) noteMiss(misses, pointer.slice(0, pointer.lastIndexOf("/")));
}
