import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileExpression } from "../../src/core/contract/expression.js";
import { changeAt } from "../../src/core/engine/diff.js";
import { perform } from "../../src/core/engine/effects.js";
import { State } from "../../src/core/engine/state.js";
import { fieldOf } from "../../src/core/json.js";
import { indexRows } from "../../src/core/row-index.js";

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

describe("a write to a large mapping", () => {
  const rows = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [n % 2 ? `k${n}` : n, { id: `r${n}`, n }]));
  const startText = JSON.stringify(rows);
  indexRows(rows);
  const evaluated = (source, { data }) => compileExpression(source)({ state: data });
  const changesBy = (effect, state) => {
    const made = [];
    perform([effect], { scope: { state: state.data }, revision: 3 }, state, made);
    return made;
  };

  it("copies it only once it is listed", () => {
    const state = new State({ rows }, { defersCopies: true });
    changesBy({ update: "rows", where: { id: "r1" }, set: { n: -1 } }, state);
    changesBy({ delete: "rows", where: "k3" }, state);
    expect([evaluated("[state.rows.k1.n, state.rows.k3]", state), state.copiedBytes]).toEqual([[-1, null], 0]);
    expect([evaluated("length(state.rows)", state), state.copiedBytes]).toEqual([499, 499 * 64]);
    expect(structuredClone(state.data).rows.k1.n).toBe(-1);
  });

  it("gives the changes, the values and the order that a copy gives", () => {
    const key = fc.constantFrom("k1", "k3", "2", "7", "new", "other", "__proto__", "constructor");
    const steps = {
      put: (state, name, n) => [changeAt(["rows", name], fieldOf(state.data.rows, name), { id: "r1", n })],
      field: (state, name, n) =>
        fieldOf(state.data.rows, name) ? [changeAt(["rows", name, "more"], undefined, n)] : [],
      remove: (state, name) => changesBy({ delete: "rows", where: name }, state),
      update: (state, _, n) => changesBy({ update: "rows", where: { id: "r1" }, set: { n } }, state),
      whole: (state, _, n) => changesBy({ update: "rows", set: { total: { n } } }, state),
      list: (state) => evaluated("keys(state.rows)", state) && [],
    };
    const kinds = ["put", "put", "field", "remove", "remove", "update", "undo", "stale", "whole", "list"];
    const historyOn = (state, edits) => {
      let last = [];
      const seen = edits.map(([kind, name, n]) => {
        if (kind === "stale") return JSON.stringify(state.before(last));
        if (kind === "undo") state.undo(last);
        last = steps[kind]?.(state, name, n) ?? [];
        if (kind === "put" || kind === "field") for (const change of last) state.apply(change);
        return JSON.stringify(
          structuredClone([last, name in state.data.rows, evaluated(`state.rows."${name}"`, state)]),
        );
      });
      return [seen, JSON.stringify(state.data)];
    };
    const agrees = (edits) => {
      expect(historyOn(new State({ rows }, { defersCopies: true }), edits)).toEqual(
        historyOn(new State({ rows }), edits),
      );
      expect(JSON.stringify(rows)).toBe(startText);
    };
    const edits = fc.array(fc.tuple(fc.constantFrom(...kinds), key, fc.nat(9)), { maxLength: 12, size: "max" });
    fc.assert(fc.property(edits, agrees), { seed: 21, numRuns: 300 * Number(process.env.FUZZ_FACTOR ?? 1) });
  });
});
