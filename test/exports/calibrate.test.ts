import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ROOT } from "../support/cli.js";
import { CASES, calibrationFile } from "./hard-cases.js";

const SHIPPED = join(ROOT, "docs/hard-cases.json");
if (process.env.WRITE_HARD_CASES) writeFileSync(SHIPPED, calibrationFile());

describe("the bundled hard cases", () => {
  it("have the labels of their source", () => {
    const labels = (cases) => cases.map(({ id, expected, expected_verdict }) => ({ id, expected, expected_verdict }));
    expect(labels(JSON.parse(readFileSync(SHIPPED, "utf8")).cases)).toEqual(labels(CASES));
  });
});
