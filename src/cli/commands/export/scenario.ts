import { traceFrom } from "../../../wiring/lookup.js";
import { createFile } from "../../../wiring/scenario-file.js";
import { scenarioOf } from "../../../wiring/trace-scenario.js";
import { print } from "../../output/print.js";

export async function exportScenario(
  id: string,
  options: { db: string; input?: string; out?: string; json?: boolean },
): Promise<void> {
  const { db, input, out } = options;
  const text = scenarioOf(await traceFrom(id, db), input);
  if (out === undefined) return void process.stdout.write(text);
  createFile(out, text);
  print(options, { out }, () => [`Wrote ${out}`]);
}
