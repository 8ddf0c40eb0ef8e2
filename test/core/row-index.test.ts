import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileExpression } from "../../src/core/contract/expression.js";
import { changeAt } from "../../src/core/engine/diff.js";
import { perform } from "../../src/core/engine/effects.js";
import { State } from "../../src/core/engine/state.js";
import { asText, isObject } from "../../src/core/json.js";
import { indexRows, positionsWhere } from "../../src/core/row-index.js";

const RUNS = { seed: 21, numRuns: 150 * Number(process.env.FUZZ_FACTOR ?? 1) };
const ids = fc.constantFrom(0, 1, 2, 3, "1", "k3", "k35", "new", null, true);
const row = fc.record({ id: ids, n: fc.nat(40) }, { requiredKeys: [], noNullPrototype: true });
const rows = fc.array(fc.oneof({ weight: 20, arbitrary: row }, { weight: 1, arbitrary: ids }), {
  minLength: 30,
  maxLength: 40,
});

describe("the index of rows", () => {
  it("finds what a scan finds, through any changes, and leaves the start to other traces", () => {
    const edit = fc.tuple(
      fc.constantFrom("append", "insert", "update", "field", "delete", "undo", "fork"),
      fc.nat(),
      row,
    );
    const filter = compileExpression("state.rows[?id == $.input && n != `3`]");
    const agrees = (start, edits) => {
      indexRows(start);
      let state = new State({ rows: start });
      const made = [];
      for (const [op, place, after] of edits) {
        const list = state.data.rows;
        const at = place % list.length;
        const change = {
          append: () => changeAt(["rows", list.length], undefined, after),
          insert: () => changeAt(["rows", at], undefined, after),
          update: () => changeAt(["rows", at], list[at], after),
          field: () => isObject(list[at]) && changeAt(["rows", at, "id"], list[at].id, after.id ?? 2),
          delete: () => changeAt(["rows", at], list[at], undefined),
          undo: () => state.undo(made.splice(-2)),
          fork: () => {
            state = new State(state.data);
          },
        }[op]();
        if (change) {
          state.apply(change);
          made.push(change);
        }
        for (const one of [state.data.rows, start]) {
          for (const text of ["1", "2", "new", "", undefined]) {
            const scanned = [...one.keys()].filter((i) => (isObject(one[i]) ? asText(one[i].id) : undefined) === text);
            expect(positionsWhere(one, "id", text) ?? (one.length < 32 && scanned)).toEqual(scanned);
          }
          expect(filter({ input: 1, state: { rows: one } })).toEqual(
            one.filter((each) => each?.id === 1 && each.n !== 3),
          );
        }
      }
    };
    fc.assert(fc.property(rows, fc.array(edit, { maxLength: 25, size: "max" }), agrees), RUNS);
  });

  it("gives an effect the changes that it has without one, in a list or a mapping", () => {
    const where = fc.oneof(row, ids);
    const effect = fc.oneof(
      fc.record({ update: fc.constant("rows"), where, set: row }),
      fc.record({
        delete: fc.constant("rows"),
        where: fc.record({ id: ids, n: fc.nat(40) }, { requiredKeys: ["id"] }),
      }),
    );
    const changesIn = (state, one) => {
      const made = [];
      perform([one], { scope: { state: state.data }, revision: 3 }, state, made);
      return made;
    };
    const agrees = (list, isList, effects) => {
      const start = isList ? list : Object.fromEntries(list.map((each, at) => [`k${at}`, each]));
      indexRows(start);
      const state = new State({ rows: start });
      for (const one of effects) {
        const unindexed = new State(structuredClone(state.data));
        expect(changesIn(state, one)).toEqual(changesIn(unindexed, one));
      }
    };
    fc.assert(fc.property(rows, fc.boolean(), fc.array(effect), agrees), RUNS);
  });
});
