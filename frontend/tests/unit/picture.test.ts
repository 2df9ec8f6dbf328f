import { describe, expect, test } from "vitest";
import type { Tile } from "../../src/api/records";
import { Atlas } from "../../src/diagram/atlas";
import { faceOf } from "../../src/diagram/face";
import { highlightOf, type Trace } from "../../src/diagram/highlight";
import { withStableIds } from "../../src/diagram/identities";
import { parseMoves, writeMoves } from "../../src/diagram/moves";
import { pictureOf } from "../../src/diagram/picture";
import { COMPACT } from "../../src/diagram/presentation";
import { buildScene } from "../../src/diagram/scene";
import type { Mode } from "../../src/diagram/sides";
import { wrap } from "../../src/diagram/size";
import { layOut } from "../../src/layout/layout";
import { atlasOf, link, tile } from "./diagrams";

function draw(atlas: Atlas, mode: Mode = "diff") {
  const scene = buildScene(atlas, COMPACT);
  return { scene, picture: pictureOf(scene, layOut(scene), mode) };
}

describe("ports", () => {
  const atlas = atlasOf(
    [tile("x"), tile("split"), tile("add", null, { inputs: ["input", "other"] })],
    [
      link("x", "split"),
      { ...link("split", "add"), sourcePort: "out[0]" },
      { ...link("split", "add", null, 1), sourcePort: "out[2]" },
    ],
  );
  const { picture } = draw(atlas);
  const portsOf = (id: string) => picture.figures.find(({ box }) => box.id === id)?.ports ?? [];

  test("are numbered from zero where there are several, with the argument's path", () => {
    const named = (id: string) => portsOf(id).map(({ label, path }) => `${label}: ${path}`);
    expect(named("add")).toEqual(["IN 0: input", "IN 1: other"]);
    expect(named("split")).toEqual(["OUT 0: out[0]", "OUT 2: out[2]"]);
    expect(named("x")).toEqual([]);
  });

  test("keep each side's own numbers when a layer with other outputs takes its place", () => {
    const read = (port: string, status: "added" | "removed") => ({
      ...link("rnn", "y", status),
      sourcePort: port,
    });
    const swapped = atlasOf(
      [tile("rnn"), tile("y")],
      [read("out[1][0]", "removed"), read("out[1]", "added")],
    );
    const labels = (mode: Mode) =>
      draw(swapped, mode).picture.figures[1]?.ports.map(({ label }) => label);
    expect([labels("before"), labels("after")]).toEqual([["OUT 1.0"], ["OUT 1"]]);
  });

  test("are where the lines start and end", () => {
    const places = (id: string) => {
      const left = picture.figures.find(({ box }) => box.id === id)?.rect.x ?? 0;
      return portsOf(id).map(({ x }) => left + x);
    };
    const lines = picture.lines.filter(({ links }) => links[0]?.source === "split");
    expect(lines.map(({ points }) => points[0]?.x)).toEqual(places("split"));
    expect(lines.map(({ tip }) => tip?.x)).toEqual(places("add"));
  });
});

describe("tracing", () => {
  function traced(atlas: Atlas, id: string, trace: Trace) {
    const { scene, picture } = draw(atlas);
    const { isQuiet } = highlightOf(scene, "diff", atlas.find(id), trace);
    return picture.figures.filter((figure) => !isQuiet(figure)).map(({ box }) => box.id);
  }

  // Two paths that pass through one closed frame without meeting.
  const twin = atlasOf(
    ["a", "b", "frame", "frame/left", "frame/right", "y", "z"].map((id) => tile(id)),
    [
      link("a", "frame/left"),
      link("frame/left", "y"),
      link("b", "frame/right"),
      link("frame/right", "z"),
    ],
  );

  test("follows the real flow through a closed frame", () => {
    expect(traced(twin, "a", "down")).toEqual(["root", "a", "frame", "y"]);
    expect(traced(twin, "z", "up")).toEqual(["root", "b", "frame", "z"]);
  });

  test("starts from all that a frame holds", () => {
    expect(traced(twin, "frame", "up")).toEqual(["root", "a", "b", "frame"]);
    expect(traced(twin, "frame", "both")).toEqual(["root", "a", "b", "frame", "y", "z"]);
  });

  test("joins no removed line to an added one", () => {
    const rewired = atlasOf(
      ["x", "middle", "y"].map((id) => tile(id)),
      [link("x", "middle", "removed"), link("middle", "y", "added")],
    );
    expect(traced(rewired, "x", "down")).toEqual(["root", "x", "middle"]);
  });
});

test("a decided condition is on the card only on request", () => {
  const layer = tile("up", null, { guards: ["bias", "self.training"], decidedGuards: ["bias"] });
  const guards = (showsDecided: boolean) =>
    faceOf(atlasOf([layer]), layer, "after", { ...COMPACT, showsDecided }).guards;
  expect(guards(false)).toEqual(["if self.training"]);
  expect(guards(true)).toEqual(["if bias", "if self.training"]);
});

test("a frame's families include its modules, unless there is nothing else", () => {
  const module = (id: string) => tile(id, null, { family: "composite" });
  const atlas = atlasOf([
    module("a"),
    module("a/inner"),
    tile("add", null, { family: "arithmetic" }),
  ]);
  expect(atlas.familiesWithin(atlas.root, "after")).toEqual(["composite", "arithmetic"]);
  expect(atlas.familiesWithin(atlas.find("a") ?? atlas.root, "after")).toEqual([]);
});

test("a share says so if another card counts the same weights", () => {
  const layers = ["embed", "head", "other"].map((id) => tile(id, null, { parameters: 50 }));
  const atlas = new Atlas(atlasOf(layers).diagram, [], { tied: [["embed.weight", "head.weight"]] });
  Object.assign(atlas.root.after ?? {}, { parameters: 100 });
  const overlay = { ...COMPACT, overlay: "parameters" as const };
  expect(layers.map((layer) => faceOf(atlas, layer, "after", overlay).share?.label)).toEqual([
    "50%, shared",
    "50%, shared",
    "50%",
  ]);
});

test("tiles keep their ids when an operation is inserted before them", () => {
  const operation = (id: string, title: string) => tile(id, null, { path: null, title });
  const ids = (...tiles: Tile[]) => withStableIds(atlasOf(tiles).diagram).tiles.map(({ id }) => id);
  const [layer, sums] = [
    tile("n1", null, { path: "up" }),
    [operation("n2", "Add"), operation("n3", "Add")],
  ];
  expect(ids(layer, ...sums)).toEqual([".", "up", "Add", "Add~2"]);
  expect(ids(operation("n0", "Layer norm"), layer, ...sums)).toEqual([
    ".",
    "Layer-norm",
    "up",
    "Add",
    "Add~2",
  ]);
});

test("a summary breaks between arguments before it breaks inside one", () => {
  expect(wrap("block=Bottleneck, layers=(3, 4, 6, 3)", 2)).toEqual([
    "block=Bottleneck,",
    "layers=(3, 4, 6, 3)",
  ]);
});

test("moves in an address are read back, and nonsense among them is dropped", () => {
  const moves = parseMoves(atlasOf([tile("a"), tile("b")]), "a:10:-20,gone:1:1,b:x,b:0:999999999");
  expect(writeMoves(moves)).toBe("a:10:-20,b:0:20000");
});
