import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isMap, isSeq, parseDocument } from "yaml";
import { withHandlerSeenFrom } from "../config/handlers.js";
import type { DataFile } from "../config/state.js";
import { readableYaml } from "../config/yaml-text.js";
import type { Contract } from "../core/contract/schema.js";
import { sha256 } from "../core/draws.js";
import { orUndefined, UserError } from "../core/errors.js";
import { type Json, type JsonObject, sameJson } from "../core/json.js";
import { MAX_FILE_BYTES } from "../core/limits.js";
import { createFile } from "./write-file.js";

const MAX_NAME_CHARS = 80;
const MAX_COPIED_CHARS = 16_384;
const WORLD = " The world that it runs in, as it was when this was found.";

export function scenarioText(file: JsonObject): string {
  const text = readableYaml(file, (document) => {
    const faults = document.get("faults");
    for (const rule of isSeq(faults) ? faults.items : []) if (isMap(rule)) rule.flow = true;
    const clock = isMap(document.contents) && document.contents.items.find(({ key }) => String(key) === "clock");
    if (clock) Object.assign(clock.key as object, { spaceBefore: true, commentBefore: WORLD });
  });
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new UserError("this scenario would be over the limit of 32 MiB for a file that toolquake reads");
  return text;
}

/**
 * The scenario as a file in `folder` has it. Large starting data is not copied into it: it points at the one of the
 * `dataFiles` that holds just that, or else at a file that all scenarios with that data share.
 */
export function placedIn(folder: string, scenario: JsonObject, dataFiles: DataFile[] = []): JsonObject {
  const contracts = (scenario.contracts as Contract[]).map((contract) => withHandlerSeenFrom(contract, folder)) as Json;
  const text = JSON.stringify(scenario.initial_state ?? {});
  if (text.length <= MAX_COPIED_CHARS) return { ...scenario, contracts };
  const own = dataFiles.find(({ state }) => JSON.stringify(state) === text)?.file;
  const path = own ?? join(folder, "data", `${sha256(text).slice(0, 12)}.json`);
  if (!existsSync(path)) createFile(path, text);
  return { ...scenario, initial_state: relative(folder, path).replaceAll("\\", "/"), contracts };
}

/** Safe as a file's name and as a `test_id`. */
export function nameFrom(...parts: string[]): string {
  const text = parts.join("-").toLowerCase();
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, MAX_NAME_CHARS).join("");
}

/** Never over another file: a name that is taken gets a number, unless that file holds this very test. */
export function saveScenario(folder: string, file: JsonObject): { path: string; test_id: string } {
  for (let nth = 1; ; nth++) {
    const test_id = nth === 1 ? String(file.test_id) : `${file.test_id}-${nth}`;
    const path = join(folder, `${test_id}.yaml`);
    if (!existsSync(path)) createFile(path, scenarioText({ ...file, test_id }));
    else if (!holds(path, { ...file, test_id })) continue;
    return { path, test_id };
  }
}

function holds(path: string, file: JsonObject): boolean {
  const read = (): JsonObject => parseDocument(readFileSync(path, "utf8")).toJS();
  const { description, repeat = 1 } = file;
  const old = orUndefined(read);
  const isAsThorough = Number(old?.repeat ?? 1) >= Number(repeat);
  return isAsThorough && sameJson({ ...old, description, repeat }, { ...file, repeat });
}
