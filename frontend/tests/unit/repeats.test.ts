import { expect, test } from "vitest";
import { faceOf } from "../../src/diagram/face";
import { COMPACT, wayTo } from "../../src/diagram/presentation";
import { buildScene } from "../../src/diagram/scene";
import { findTiles } from "../../src/diagram/search";
import { Subset } from "../../src/diagram/subset";
import { atlasOf, change, link, showing, span, tile } from "./diagrams";

// Three blocks in a list, each with one layer.
const list = tile("h", null, { kind: "module", family: "container", parameters: 300 });
const blocks = [0, 1, 2].map((index) => ({
  ...tile(`h/${index}`, null, {
    kind: "module",
    title: `h[${index}]`,
    type: "model.Block",
    summary: `width=8, index=${index}`,
  }),
  ...(index === 0 ? { copies: 3 } : { copyOf: "h/0" }),
}));
const layers = blocks.map(({ id }) => tile(`${id}/up`, null, { parameters: 100, span: span(9) }));
const chain = ["x", ...layers.map(({ id }) => id), "y"];
const atlas = atlasOf(
  [
    tile("x"),
    list,
    ...blocks.flatMap((block, index) => [block, layers[index] ?? block]),
    tile("y"),
  ],
  chain.slice(1).map((target, index) => link(chain[index] ?? "", target)),
);
const at = (id: string) => atlas.find(id) ?? atlas.root;

function lines(opened: string[], unfolded: string[] = []) {
  const { connections } = buildScene(atlas, showing(opened, unfolded));
  return connections.map(({ source, target }) => `${source} > ${target}`);
}

test("folded copies are one block, which gives what the last of them gives", () => {
  expect(lines(["h"])).toEqual(["x > h/0", "h/0 > y"]);
  expect(lines(["h", "h/0"])).toEqual(["x > h/0/up", "h/0/up > y"]);
  expect(buildScene(atlas, showing(["h", "h/0"])).standIn("h/2/up").id).toBe("h/0/up");
});

test("unfolded copies are a chain, and open one by one", () => {
  expect(lines(["h", "h/1"], ["h/0"])).toEqual([
    "x > h/0",
    "h/0 > h/1/up",
    "h/1/up > h/2",
    "h/2 > y",
  ]);
});

test("a run says what it stands for, also through its closed container", () => {
  const [folded, unfolded] = [showing(["h"]), showing(["h"], ["h/0"])];
  expect(faceOf(atlas, at("h/0"), "after", folded)).toMatchObject({
    title: "h[0–2]",
    run: { label: "× 3" },
    summary: ["width=8, index=0…2"],
  });
  expect(faceOf(atlas, at("h/1"), "after", unfolded)).toMatchObject({
    title: "h[1]",
    run: { label: "2 of 3" },
    summary: ["width=8, index=1"],
  });
  expect(faceOf(atlas, list, "after", COMPACT).summary).toEqual(["Block × 3"]);
});

test("the way to a tile in a copy unfolds its run", () => {
  expect(wayTo(atlas, at("h/2/up"))).toEqual({ frames: ["h", "h/2"], runs: ["h/0"] });
  expect(wayTo(atlas, at("h/0/up")).runs).toEqual([]);
});

test("a share of the parameters counts the copies that a tile stands for", () => {
  const counted = atlasOf(atlas.diagram.tiles.slice(1));
  Object.assign(counted.root.after ?? {}, { parameters: 400 });
  const share = (unfolded: string[]) =>
    faceOf(counted, at("h/0/up"), "after", { ...showing([], unfolded), overlay: "parameters" })
      .share;
  expect(share([])).toMatchObject({ fraction: 0.75, label: "75% for all 3" });
  expect(share(["h/0"])).toMatchObject({ fraction: 0.25, label: "25%" });
});

test("a search lists a repeated layer once, and a copy when its path is given", () => {
  const found = (query: string) => findTiles(atlas, "after", query).map(({ id }) => id);
  expect(found("up")).toEqual(["h/0/up"]);
  expect(found("h.2.up")).toEqual(["h/2/up"]);
  expect(found("h.1 up")).toEqual(["h/1/up"]);
  expect(found("BLOCK")).toEqual(["h/0"]);
  expect(found("nothing")).toEqual([]);
});

test("one declaration counts every module that it makes", () => {
  const added = atlasOf(
    atlas.diagram.tiles.slice(1),
    [],
    [[change("added"), blocks.flatMap(({ id }) => [id, `${id}/up`])]],
  );
  expect(added.instancesOf(0)).toBe(3);
});

test("a subset survives its address, whatever its ids hold", () => {
  const odd = "n1.a,b%*";
  for (const subset of [Subset.none.with([odd]), Subset.all.with([odd], false)]) {
    const read = Subset.parse(subset.write());
    expect([read.has(odd), read.has("other")]).toEqual([subset.has(odd), subset.has("other")]);
  }
  expect(Subset.none.with(["a", "b"]).write(["a"])).toBe("b");
  expect(Subset.none.write()).toBeUndefined();
});
