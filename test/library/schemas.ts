import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { ROOT } from "../support/cli.js";

const FOLDERS = { contract: "contracts", profile: "fault-profiles", scenario: "scenarios" };
const ajv = new Ajv({ strictTypes: false, inlineRefs: false, code: { optimize: false } });

export function validatorOf(kind) {
  if (!ajv.getSchema(kind)) ajv.addSchema(JSON.parse(readFileSync(join(ROOT, `dist/schemas/${kind}.json`))), kind);
  return ajv.getSchema(kind);
}

/** The files in a project's three folders that their schema does not accept. */
export function rejectedUnder(project) {
  return Object.entries(FOLDERS).flatMap(([kind, name]) => {
    const files = readdirSync(join(project, name), { recursive: true }).filter((file) =>
      /(?<!state)\.yaml$/.test(file),
    );
    expect(files.length).toBeGreaterThan(0);
    const documents = (file) => parseAllDocuments(readFileSync(join(project, name, file), "utf8"), { merge: true });
    return files.filter((file) => !documents(file).every((document) => validatorOf(kind)(document.toJS())));
  });
}
