import { expect, test } from "vitest";
import { fromDifference } from "../../src/names";

const START = "[64, 128, 256, 512, 1024, 2048, 1024, 512, ";

test.each([
  [`${START}3]`, `${START}4]`, "…1024, 512, 3]", "…1024, 512, 4]"],
  [`${START}3`, `${START}3, 4`, "…512, 3", "…512, 3, 4"],
  [`${"🙂".repeat(30)}a`, `${"🙂".repeat(30)}b`, `…${"🙂".repeat(12)}a`, `…${"🙂".repeat(12)}b`],
])("a long value starts near its difference: %s", (before, after, ...shown) => {
  const field = fromDifference({ name: "widths", before, after });
  expect([field.before, field.after]).toEqual(shown);
});

test.each([
  ["[64, 128, 256, 512, 1024, 3]", "[64, 128, 256, 512, 1024, 4]"],
  [`1 + ${START}`, `2 + ${START}`],
  [START, START],
  [null, START],
])("a value whose difference is in sight stays whole: %s", (before, after) => {
  const field = { name: "widths", before, after };
  expect(fromDifference(field)).toBe(field);
});
