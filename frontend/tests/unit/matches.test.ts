import { expect, test } from "vitest";
import type { ListedCapture } from "../../src/api/captures";
import type { Match } from "../../src/api/placements";
import { defaultCapture, pairOf } from "../../src/review/matches";

const USUAL = {
  model: "net.py:Net",
  target: "net.py:Net()",
  inputs: "2x4",
  devices: ["cpu"],
  training: false,
  failed: false,
};

function match(side: Match["side"], id: string, details: Partial<ListedCapture> = {}): Match {
  const capture = { ...USUAL, id, ...details } as ListedCapture;
  return { side, capture, isOfModel: capture.model === USUAL.model };
}

const [old, now] = [match("BEFORE", "old"), match("AFTER", "new")];
const raised = match("AFTER", "raised", { failed: true });

test("a review opens on the model's newest capture whose call returned", () => {
  const holder = match("AFTER", "holder", { model: "net.py:Holder" });
  expect(defaultCapture([raised, old, now])).toBe("old");
  expect(defaultCapture([raised, holder])).toBeUndefined();
});

test.each([
  { target: "net.py:Net(8)" },
  { inputs: "3x4" },
  { devices: ["meta"] },
  { training: true },
])("a like pair is compared, although the capture on show has %o", (details) => {
  const odd = match("AFTER", "odd", details);
  expect(pairOf([odd, now, old], "odd")).toEqual(["old", "new"]);
  expect(pairOf([odd, old], "odd")).toEqual(["old", "odd"]);
});

test("of like pairs, that of the capture on show comes first, then one whose calls returned", () => {
  expect(pairOf([raised, now, old], "raised")).toEqual(["old", "raised"]);
  expect(pairOf([raised, now, old], undefined)).toEqual(["old", "new"]);
});

test("a pair is of one model, and of both sides", () => {
  expect(pairOf([now, raised], "new")).toBeUndefined();
  expect(pairOf([now, match("BEFORE", "other", { model: "net.py:Other" })], "new")).toBeUndefined();
});
