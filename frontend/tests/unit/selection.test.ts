import { describe, expect, test } from "vitest";
import { placesOf, selectAtCursor, selectedTile } from "../../src/diagram/selection";
import { atlasOf, change, span, tile } from "./diagrams";

const atlas = atlasOf(
  [
    tile("one"),
    tile("one/up", null, { span: span(4), callSpan: span(9, 12, 22) }),
    tile("two"),
    tile("two/up", null, { span: span(4), callSpan: span(9, 12, 22) }),
    tile("add", "removed", { span: span(9, 8, 22) }),
  ],
  [],
  [
    [change("removed", { before: span(9, 8, 22) }), ["add"]],
    [change("modified", { kind: "attribute", before: span(6), after: span(7) }), []],
  ],
);

const at = (before: number | null, after: number | null, column: number, current = {}) =>
  selectAtCursor(atlas, current, { file: "model.py", lines: { before, after }, column });

describe("from the code to the graph", () => {
  test("takes the narrowest span around the cursor", () => {
    expect(at(9, null, 15)?.tile).toBe("one/up");
    expect(at(9, null, 9)).toEqual({ tile: "add", change: 0 });
  });

  test("does not find a removed block on the new side's line of that number", () => {
    expect(at(null, 9, 9)?.tile).toBe("one/up");
  });

  test("stays in the current copy of a class that is used twice", () => {
    expect(at(4, 4, 10, { tile: "two" })?.tile).toBe("two/up");
  });

  test("finds a change that has no tile, and nothing on an unmapped line", () => {
    expect(at(null, 7, 10)).toEqual({ change: 1 });
    expect(at(30, 30, 0)).toBeNull();
  });
});

describe("from the graph to the code", () => {
  test("shows a removal on the old side", () => {
    expect(placesOf(atlas, { change: 0 }, "diff")).toEqual([
      { side: "before", span: span(9, 8, 22) },
    ]);
  });

  test("focuses the root for a change with no tile, and leads with the mode's side", () => {
    expect(selectedTile(atlas, { change: 1 }, "diff")).toBe(atlas.root);
    expect(placesOf(atlas, { change: 1 }, "before").map(({ span }) => span.line)).toEqual([6, 7]);
  });

  test("follows a picked tile rather than the navigator", () => {
    const places = placesOf(atlas, { change: 0, tile: "two/up" }, "diff");
    expect(places.map(({ span }) => span.line)).toEqual([4, 9]);
  });
});
