import { join } from "node:path";
import { expect } from "vitest";
import { loadToolset } from "../../src/config/contracts.js";
import { generateOutput } from "../../src/core/contract/generate.js";
import { validatorOf } from "../../src/core/contract/json-schema.js";
import { folder, ROOT, toolquake } from "../support/cli.js";

export const CORPUS = join(ROOT, "../shared/corpus");

/** Imports paths of the corpus through the real command. */
export async function importCorpus(...paths) {
  const out = folder();
  const run = await toolquake(["import", ...paths, "--out", out, "--json"], { cwd: CORPUS });
  expect(run.stdout, run.stderr).not.toBe("");
  return { ...run.json(), out, code: run.code, loaded: run.code === 0 ? loadToolset([out]).contracts : [] };
}

export function sample(schema, seed = "corpus", validate = validatorOf(schema)) {
  return generateOutput(schema, validate, { seed, tool: "sample", input: {}, clockMs: Date.UTC(2026, 0, 5) });
}
