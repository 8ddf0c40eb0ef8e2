import type { Json, JsonObject } from "../json.js";
import type { Change } from "../trace.js";

/** One trace's data. Rows are replaced, never edited, and a list is copied once, so traces share what they start with. */
export class State {
  readonly data: JsonObject;
  private ownLists?: Set<string>;

  constructor(start: JsonObject) {
    this.data = { ...start };
  }

  apply({ op, collection, index, after = null }: Change): void {
    if (index === undefined) this.data[collection] = after;
    else this.list(collection).splice(index, op === "insert" ? 0 : 1, ...(op === "delete" ? [] : [after]));
  }

  undo(changes: Change[]): void {
    for (const change of changes.toReversed()) {
      const op = change.op === "insert" ? "delete" : change.op === "delete" ? "insert" : "update";
      this.apply({ ...change, op, after: change.before });
    }
  }

  /** The data as it was before these changes, which are the latest. */
  before(changes: Change[]): JsonObject {
    const earlier = new State(this.data);
    earlier.undo(changes);
    return earlier.data;
  }

  private list(collection: string): Json[] {
    this.ownLists ??= new Set();
    if (!this.ownLists.has(collection)) {
      const rows = this.data[collection];
      this.data[collection] = Array.isArray(rows) ? [...rows] : [];
      this.ownLists.add(collection);
    }
    return this.data[collection] as Json[];
  }
}
