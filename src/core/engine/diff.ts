import { fieldOf, isObject, type Json } from "../json.js";
import type { Change, PathStep } from "../trace.js";

/** The changes that turn one state into the other, each as deep as it can be, in the order in which to apply them. */
export function changesBetween(before: Json | undefined, after: Json | undefined, path: PathStep[] = []): Change[] {
  if (before === after) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listChanges(before, after, path);
  if (!isObject(before) || !isObject(after)) return [changeAt(path, before, after)];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((name) => {
    const [was, is] = [fieldOf(before, name), fieldOf(after, name)];
    return was === is ? [] : changesBetween(was, is, [...path, name]);
  });
}

/** Where the length differs, the equal items at the end are set aside, so that to remove one row is one change. */
function listChanges(before: Json[], after: Json[], path: PathStep[]): Change[] {
  let [wasEnd, isEnd] = [before.length, after.length];
  const endsAlike = (): boolean => changesBetween(before[wasEnd - 1], after[isEnd - 1]).length === 0;
  while (wasEnd !== isEnd && wasEnd * isEnd > 0 && endsAlike()) [wasEnd, isEnd] = [wasEnd - 1, isEnd - 1];
  const changes: Change[][] = [];
  for (let at = 0; at < isEnd; at++) {
    const was = at < wasEnd ? before[at] : undefined;
    if (was !== after[at]) changes.push(changesBetween(was, after[at], [...path, at]));
  }
  // From the end, so that each index still holds when its turn comes.
  for (let at = wasEnd - 1; at >= isEnd; at--) changes.push([changeAt([...path, at], before[at], undefined)]);
  return changes.flat();
}

export function changeAt(
  [collection = "", ...path]: PathStep[],
  before: Json | undefined,
  after: Json | undefined,
): Change {
  const [index] = path;
  return {
    op: before === undefined ? "insert" : after === undefined ? "delete" : "update",
    collection: String(collection),
    ...(path.length === 1 && typeof index === "number" ? { index } : path.length > 0 && { path }),
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
  };
}
