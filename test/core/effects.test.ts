import { expect, test } from "vitest";
import { contractSchema } from "../../src/core/contract/schema.js";
import { World } from "../../src/core/engine/world.js";
import { traceOn, worldOf } from "../support/engine.js";

const ORDERS = { W1: { status: "open" }, W2: { status: "open", owner: "bo" } };
const toolWith = (effect) => ({ tool_name: "t", input_schema: {}, responses: [{ effects: [effect] }] });
function after(effect, revision = 2) {
  const { setup } = worldOf([], [toolWith(effect)], { orders: ORDERS });
  const { engine, call } = traceOn(new World({ ...setup, revision }));
  return { made: call("t", { id: "W1", field: "note" }), orders: engine.state.orders };
}
const done = { status: "done" };

test.each([
  [
    { update: "orders", where: { id: "${input.id}" }, set: done },
    { ...ORDERS, W1: done },
  ],
  [
    { update: "orders", where: "${input.id}", set: done },
    { ...ORDERS, W1: done },
  ],
  [
    { update: "orders", where: { owner: "bo" }, set: done },
    { ...ORDERS, W2: { owner: "bo", ...done } },
  ],
  [{ update: "orders", where: { id: "W9" }, set: done }, ORDERS],
  [{ update: "orders", where: { id: "${input.left_out}" }, set: done }, ORDERS],
  [
    { update: "orders", set: { "${input.id}b": done } },
    { ...ORDERS, W1b: done },
  ],
  [
    { update: "orders", where: "W1", set: { "${input.field}": 1 } },
    { ...ORDERS, W1: { status: "open", note: 1 } },
  ],
  [{ delete: "orders", where: { id: "${input.id}" } }, { W2: ORDERS.W2 }],
])("%j works on a mapping of rows by id", (effect, orders) => {
  expect(after(effect).orders).toEqual(orders);
});

test("a recording of revision 1 keeps what it did", () => {
  expect(after({ update: "orders", where: { id: "${input.id}" }, set: done }, 1).orders).toEqual(ORDERS);
  expect(after({ update: "orders", set: { "${input.id}": 1 } }, 1).orders).toEqual({ ...ORDERS, "${input.id}": 1 });
});

test("a bad expression in a key is refused at load, and one that gives no text at the call", () => {
  const { error } = contractSchema.safeParse(toolWith({ update: "orders", set: { "${inptu.id}": 1 } }));
  expect(error.issues[0].message).toContain('Did you mean "input"?');
  const { made, orders } = after({ update: "orders", set: { "${input.nothing}": 1 } });
  expect([made.sandbox_error, orders]).toEqual(["bad_expression", ORDERS]);
});

test("a first row by key makes a mapping of a collection that has no starting data", () => {
  const { setup } = worldOf([], [toolWith({ update: "fresh", set: { "${input.id}": done } })], {});
  const { engine, call } = traceOn(new World({ ...setup, revision: 2 }));
  for (const id of ["a", "b"]) call("t", { id });
  expect(engine.state.fresh).toEqual({ a: done, b: done });
});
