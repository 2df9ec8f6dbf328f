import { describe, expect, test } from "vitest";
import type { Tile } from "../../src/api/records";
import { need } from "../../src/collections";
import { faceOf } from "../../src/diagram/face";
import { buildScene, lookOf } from "../../src/diagram/scene";
import { atlasOf, change, link, showing, tile } from "./diagrams";

// A norm is added at the start of `block`.
const norm = tile("block/norm", "added");
const block = tile("block", null, { kind: "module" });
const atlas = atlasOf(
  [tile("x"), block, norm, tile("block/up"), tile("y")],
  [
    link("x", "block/up", "removed"),
    link("x", "block/norm", "added"),
    link("block/norm", "block/up", "added"),
    link("block/up", "y"),
  ],
  [[change("added"), ["block/norm"]]],
);

function looks(opened: string[], mode: "before" | "diff" | "after") {
  const { connections, links } = buildScene(atlas, showing(opened));
  return connections.map(
    ({ source, target }, index) => `${source} > ${target}: ${lookOf(links[index] ?? [], mode)}`,
  );
}

describe("buildScene", () => {
  test("lifts links to a closed frame, where rewiring inside it is no change", () => {
    expect(looks([], "diff")).toEqual(["x > block: plain", "block > y: plain"]);
  });

  test("shows each side's own links in an open frame", () => {
    expect(looks(["block"], "diff").slice(0, 2)).toEqual([
      "x > block/up: removed",
      "x > block/norm: added",
    ]);
    expect(looks(["block"], "before").slice(0, 2)).toEqual([
      "x > block/up: plain",
      "x > block/norm: hidden",
    ]);
  });

  test("keeps an open frame hidden inside a closed one", () => {
    const nested = atlasOf([tile("a"), tile("a/b"), tile("a/b/c")]);
    expect(buildScene(nested, showing(["a/b"])).boxes.map(({ id }) => id)).toEqual(["root", "a"]);
  });

  test("draws a frame with no children as a card", () => {
    const { boxes } = buildScene(atlasOf([block]), showing(["block"]));
    expect(need(new Map(boxes.map((box) => [box.id, box.open])), "block")).toBe(false);
  });
});

describe("faceOf", () => {
  test("sums up the changes of a frame only while it is closed, and only in Diff", () => {
    expect(faceOf(atlas, block, "diff", showing()).within).toEqual([["added", 1]]);
    expect(faceOf(atlas, block, "diff", showing(["block"])).within).toEqual([]);
    expect(faceOf(atlas, block, "after", showing()).within).toEqual([]);
  });

  test("clears the badge in Before and After", () => {
    expect(faceOf(atlas, norm, "diff", showing()).label).toBe("Added");
    expect(faceOf(atlas, norm, "after", showing()).label).toBeNull();
  });

  test("tells an edit that was also rewired from one that was not", () => {
    const edited = tile("up", "modified");
    const both = change("modified", { reasons: ["arguments", "inputs"] });
    const face = faceOf(atlasOf([edited], [], [[both, ["up"]]]), edited, "diff", showing());
    expect(face.label).toBe("Modified + inputs");
  });

  test("says how often a loop of unknown length repeats", () => {
    const repeated = tile("h", null, { repeat: "config.n_layer" });
    expect(faceOf(atlas, repeated, "diff", showing()).times).toBe("× config.n_layer");
  });

  test("leaves room for whichever side has more to say", () => {
    const [plain, guarded] = [tile("up"), tile("up", null, { guards: ["self.training"] })];
    const unguarded = { ...plain, before: guarded.before };
    const heightOf = (only: Tile) => buildScene(atlasOf([only]), showing()).boxes[1]?.height ?? 0;
    expect(heightOf(unguarded)).toBe(heightOf(guarded));
    expect(heightOf(unguarded)).toBeGreaterThan(heightOf(plain));
  });
});
