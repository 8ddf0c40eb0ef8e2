import { join } from "node:path";
import { expect, it } from "vitest";
import { rejectedUnder } from "../library/schemas.js";
import { ROOT } from "../support/cli.js";

it("the schemas for editors accept the shared examples", () => {
  expect(rejectedUnder(join(ROOT, "../shared/examples"))).toEqual([]);
});
