import { expect, test } from "vitest";
import { compileExpression } from "../../src/core/contract/expression.js";

test.each([
  ["state.orders[?paid == true]", "`true`"],
  ["state.orders[?None || False != paid]", "`false`"],
  ["input.note == null", "`null`"],
  ['state.orders[?id == "A-1"]', "single quotes"],
])("%s is refused with the remedy", (source, remedy) => {
  expect(() => compileExpression(source)).toThrow(remedy);
});

test.each([
  "state.orders[?paid == `true`]",
  `state.orders[?"order-id" == 'true']`,
  'state.orders[?id == @."order-id"]',
  'state.orders[?id == `"true"`]',
])("%s finds the row", (source) => {
  const orders = [{ id: "true", "order-id": "true", paid: true }];
  expect(compileExpression(source)({ state: { orders } })).toEqual(orders);
});
