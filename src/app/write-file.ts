// How every file for users is written: with its folders, and whole or not at all.
import { existsSync } from "node:fs";
import { FileDraft } from "../config/file-draft.js";
import { onFile } from "../config/files.js";
import { UserError } from "../core/errors.js";
import { makeFolderFor } from "../store/folders.js";

export function draftOf(path: string): FileDraft {
  onFile(path, () => makeFolderFor(path));
  return new FileDraft(path);
}

function withDraft<T>(path: string, text: string, finish: (draft: FileDraft) => T): T {
  const draft = draftOf(path);
  try {
    draft.write(text);
    return finish(draft);
  } finally {
    draft.discard();
  }
}

export function writeFile(path: string, text: string): void {
  withDraft(path, text, (draft) => draft.finish());
}

/** Never over another file. */
export function createFile(path: string, text: string): void {
  if (existsSync(path) || !withDraft(path, text, (draft) => draft.finishIfNew()))
    throw new UserError(`${path}: this file exists, and is left as it is. Choose another name`);
}
