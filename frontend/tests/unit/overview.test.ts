import { expect, test } from "vitest";
import { pictureOf } from "../../src/diagram/picture";
import { buildScene } from "../../src/diagram/scene";
import { fileName, printable } from "../../src/export/printable";
import { pngScale } from "../../src/export/scale";
import { needsOverview } from "../../src/graph/useWindow";
import { layOut } from "../../src/layout/layout";
import { mapSize } from "../../src/overview/map";
import { figureAt } from "../../src/overview/sight";
import { atlasOf, link, showing, tile } from "./diagrams";

test.each([
  { zoom: 0.3, cards: 5, from: [true, true] },
  { zoom: 0.38, cards: 5, from: [false, true] },
  { zoom: 0.5, cards: 100, from: [false, false] },
  { zoom: 0.5, cards: 150, from: [false, true] },
  { zoom: 0.5, cards: 200, from: [true, true] },
  { zoom: 0.8, cards: 200, from: [false, false] },
])("at zoom $zoom with $cards cards, cards and overview lead to overviews $from", (each) => {
  expect([false, true].map((had) => needsOverview(each.zoom, each.cards, had))).toEqual(each.from);
});

test("far out, the pointer finds a change among its tiny neighbours", () => {
  const atlas = atlasOf(
    [tile("a"), tile("b", "added"), tile("c")],
    [link("a", "b"), link("b", "c")],
  );
  const scene = buildScene(atlas, showing());
  const picture = pictureOf(scene, layOut(scene), "diff");
  const pointAt = (id: string, zoom: number) => {
    const { x, y, width, height } =
      picture.figures.find(({ box }) => box.id === id)?.rect ?? picture.bounds;
    const point = { x: (x + width / 2) * zoom, y: (y + height / 2) * zoom };
    return figureAt(picture, point, { x: 0, y: 0, zoom })?.tile.id;
  };
  expect(["a", "b", "c"].map((id) => pointAt(id, 0.3))).toEqual(["a", "b", "c"]);
  expect(["a", "b", "c"].map((id) => pointAt(id, 0.02))).toEqual(["b", "b", "b"]);
  expect(figureAt(picture, { x: -50, y: 0 }, { x: 0, y: 0, zoom: 0.3 })).toBeUndefined();
});

test("the minimap of a deep model is stretched to a width that can be used", () => {
  const pane = { width: 800, height: 800 };
  expect(mapSize({ width: 1500, height: 500_000 }, pane)).toEqual({ width: 40, height: 240 });
  expect(mapSize({ width: 1000, height: 2000 }, pane)).toEqual({ width: 72, height: 144 });
});

test("a PNG is scaled down to fit a canvas, until it could not be read", () => {
  expect(pngScale({ width: 1000, height: 2000 })).toBe(2);
  expect(pngScale({ width: 1000, height: 40_000 })).toBe(0.8);
  expect(pngScale({ width: 1000, height: 100_000 })).toBeNull();
  expect(pngScale({ width: 20_000, height: 20_000 })).toBeNull();
});

test("exported text loses only what XML forbids or what would reorder it", () => {
  expect(printable("<b>&\n  é 😀")).toBe("<b>& é 😀");
  expect(printable("\0\u001b\ud800\uffff\u202e")).toBe("\uFFFD".repeat(5));
});

test("a file's name is no path, option or hidden file", () => {
  expect(fileName(["../-rf /Net", "Working tree"], "svg")).toBe("rf-Net-Working-tree.svg");
  expect(fileName(["..", "\0"], "png")).toBe("graph.png");
  expect(fileName(["网".repeat(500)], "png")).toBe(`${"网".repeat(48)}.png`);
});
