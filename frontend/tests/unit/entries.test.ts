import { expect, test } from "vitest";
import type { HistoryEntry } from "../../src/api/live";
import { isDoubt, shortTitle } from "../../src/live/entries";

const EDIT = {
  kind: "UNRESOLVED",
  revision: null,
  checkpoint: "UNKNOWN",
  parameters: 8,
  parametersBefore: 8,
} as HistoryEntry;

test("an unresolved edit may be hidden only if nothing is proven of it", () => {
  const proofs: Partial<HistoryEntry>[] = [
    { kind: "CHANGED" },
    { revision: 2 },
    { parameters: 9 },
    { checkpoint: "FAILS" },
    { checkpoint: "DIFFERS" },
  ];
  expect(isDoubt(EDIT)).toBe(true);
  expect(proofs.filter((proof) => isDoubt({ ...EDIT, ...proof }))).toEqual([]);
});

test("a merge's title keeps its number and branch", () => {
  expect(shortTitle("Merge pull request #274 from ada/gelu")).toBe("#274 ada/gelu");
});
