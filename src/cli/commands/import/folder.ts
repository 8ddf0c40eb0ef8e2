import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { writeFile } from "../../../app/write-file.js";
import { loadToolset } from "../../../config/contracts.js";
import { dataFilesAt, isFolder, readText } from "../../../config/files.js";
import { Problems } from "../../../config/problems.js";
import { isStateFile } from "../../../config/state.js";
import { readableYaml } from "../../../config/yaml-text.js";
import { clashesIn } from "../../../core/contract/clashes.js";
import type { Contract } from "../../../core/contract/schema.js";
import { UserError } from "../../../core/errors.js";
import { fileKey } from "../../../importers/names.js";

/** None where the file does not load, which is for `check` to report. */
function contractsAt(file: string): Contract[] {
  return new Problems().attempt(() => loadToolset([file]).contracts) ?? [];
}

/** Writes all the files, or none where that would undo an edit or leave a folder that does not load. */
export function writeContracts(out: string, contracts: Map<string, Contract>, force: boolean): void {
  if (existsSync(out) && !isFolder(out)) throw new UserError(`${out}: this is a file. Give --out a folder`);
  const problems = new Problems();
  const others = (isFolder(out) ? dataFilesAt(out) : []).filter(
    (file) => !contracts.has(relative(out, file)) && !isStateFile(file),
  );
  const planned = [...contracts].map(([name, contract]) => ({ file: join(out, name), contract }));
  const all = [...others.flatMap((file) => contractsAt(file).map((contract) => ({ file, contract }))), ...planned];
  for (const { index, earlier, key } of clashesIn(all.map(({ contract }) => contract))) {
    if (index < all.length - planned.length) continue;
    const what = `${key === "http" ? "route" : "name"} of ${all[index]?.contract.tool_name}`;
    problems.add(`${all[earlier]?.file}: it has the ${what} already. Remove it, or use another --out`);
  }

  const lookalikes = new Map(others.map((file) => [fileKey(file), file]));
  const changed = planned
    .map(({ file, contract }) => ({ file, text: readableYaml(contract) }))
    .filter(({ file, text }) => !existsSync(file) || readText(file).replaceAll("\r\n", "\n") !== text);
  for (const { file } of changed) {
    const lookalike = lookalikes.get(fileKey(file));
    if (lookalike) problems.add(`${lookalike}: only letter case tells it from the new ${file}. Rename it`);
    else if (existsSync(file) && !force)
      problems.add(`${file}: it differs from what would be written. Use --force to replace it, or another --out`);
  }
  problems.throwIfAny();
  for (const { file, text } of changed) writeFile(file, text);
}
