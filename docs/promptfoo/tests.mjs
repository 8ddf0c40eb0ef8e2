import { readFileSync } from "node:fs";

// The rows go in as metadata, since Promptfoo would treat a variable's text as a template.
export default () =>
  readFileSync("attempts.jsonl", "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter((row) => row.output)
    .map((row) => ({ description: row.scenario, providerOutput: row.output, metadata: row }));
