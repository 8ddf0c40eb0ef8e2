import { expect, test } from "vitest";
import { effectSchema } from "../../src/core/contract/effect.js";
import { routeSchema } from "../../src/core/contract/route.js";

test("a where that is written as an expression is refused", () => {
  expect(effectSchema.safeParse({ delete: "orders", where: "id == input.id" }).error.message).toContain(
    "not an expression",
  );
  expect(effectSchema.safeParse({ delete: "events", where: "Lunch" }).success).toBe(true);
});

test.each([
  ["/orders/:id", false],
  ["/orders/<int:id>/pay", false],
  ["/orders/{id}:cancel", true],
])("the path %s is accepted: %s", (path, accepted) => {
  expect(routeSchema.safeParse({ method: "GET", path }).success).toBe(accepted);
});
