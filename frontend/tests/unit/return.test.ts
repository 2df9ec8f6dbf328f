import { expect, test } from "vitest";
import { returnPath } from "../../src/account/addresses";

const ORIGIN = "https://portal.invalid";

test.each([
  undefined,
  "https://other.invalid/",
  "//other.invalid",
  "/\\other.invalid",
  "/\t/other.invalid",
  "/.//other.invalid",
  "javascript:void 0",
  `blob:${ORIGIN}/id`,
  "http://[",
])("signing in does not lead on to %j", (next) => {
  expect(returnPath(next, ORIGIN)).toBe("/");
});

test("signing in leads on to the whole address that was asked for", () => {
  const address = "/p/nets/review/main...topic/x?model=a.py:Net&change=2#top";
  expect(returnPath(address, ORIGIN)).toBe(address);
});
