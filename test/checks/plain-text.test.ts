import { expect, test } from "vitest";
import { plainText } from "../../src/reading/clauses.js";

test.each(["\u2010", "\u2011", "\u2212"])("an id with the hyphen %s is the same id", (hyphen) => {
  expect(plainText(`A${hyphen}1`)).toBe("A-1");
});
