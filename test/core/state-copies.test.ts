import { describe, expect, it } from "vitest";
import { changeAt } from "../../src/core/engine/diff.js";
import { State } from "../../src/core/engine/state.js";

describe("a state's copies", () => {
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id }));

  it("are counted once, and no longer when they are replaced", () => {
    const state = new State({ rows, other: rows });
    expect(state.copiedBytes).toBe(0);
    state.apply(changeAt(["rows", 1], rows[1], { id: -1 }));
    state.apply(changeAt(["rows", 2], rows[2], { id: -2 }));
    expect(state.copiedBytes).toBe(12_000);
    state.apply(changeAt(["rows"], structuredClone(state.data.rows), []));
    expect(state.copiedBytes).toBe(0);
  });

  it("outlast the replacing of an edited row, which the record keeps as it was", () => {
    const state = new State({ rows });
    state.apply(changeAt(["rows", 1, "id"], 1, -1));
    const list = state.data.rows;
    const replacing = changeAt(["rows", 1], list[1], { id: -2 });
    state.apply(replacing);
    state.undo([replacing]);
    state.apply(changeAt(["rows", 1, "id"], -1, -3));
    expect(state.data.rows).toBe(list);
    expect([replacing.before, list[1], rows[1]]).toEqual([{ id: -1 }, { id: -3 }, { id: 1 }]);
  });
});
