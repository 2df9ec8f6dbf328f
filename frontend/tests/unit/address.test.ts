import { expect, test } from "vitest";
import { forNewSubject, parseSearch, readSearch, stringifySearch } from "../../src/address";
import { parseRange, splitTarget } from "../../src/names";

test("a view survives its address, and a target stays readable", () => {
  const view = { model: "nets/a.py:Net(scale=1e+3, name='a&b')", rev: "1234e56", change: 3 };
  const query = stringifySearch(view);
  expect(query).toContain("model=nets/a.py:Net");
  expect(readSearch(parseSearch(query))).toEqual(view);
});

test("malformed values take their defaults", () => {
  expect(readSearch(parseSearch("?mode=sideways&change=-2&model="))).toEqual({});
});

test.each([
  ["HEAD~1...HEAD", { base: "HEAD~1", head: "HEAD" }],
  ["v1.0...feature/x", { base: "v1.0", head: "feature/x" }],
  ["MERGE_BASE:main..x...x", { base: "MERGE_BASE:main..x", head: "x" }],
  ["main..HEAD", null],
  ["...HEAD", null],
])("the range %s", (range, revisions) => {
  expect(parseRange(range)).toEqual(revisions);
});

test("a target is split at its file", () => {
  expect(splitTarget("a/b.py:Net({'k': 1})")).toEqual({ file: "a/b.py", name: "Net({'k': 1})" });
});

test("another call keeps the way of looking, and another revision the tiles too", () => {
  const kept = "mode=after&overlay=parameters&guards=all&code=hidden&sidebar=hidden";
  const from = readSearch(parseSearch(`?${kept}&tile=a&open=b&unfold=c&trace=up&change=2&file=d`));
  expect(stringifySearch({ ...forNewSubject(from, { call: "N" }) })).toBe(`?call=N&${kept}`);
  expect(forNewSubject(from, { rev: "v1" })).toMatchObject({ tile: "a", change: undefined });
});
