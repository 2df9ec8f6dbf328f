import { expect, test } from "vitest";
import { readSearch } from "../../src/address";
import type { Difference, Execution, Link, Node, Port, Tile } from "../../src/api/records";
import { readChoices, sidesOf, toggled, writeChoices } from "../../src/captures/choice";
import { nameOf, recordingCommand } from "../../src/captures/wording";
import { Atlas } from "../../src/diagram/atlas";
import { isCaught, type ShownField } from "../../src/diagram/execution";
import { faceOf } from "../../src/diagram/face";
import { describeStep, measuresOf, rank } from "../../src/diagram/measures";
import { pictureOf } from "../../src/diagram/picture";
import { buildScene } from "../../src/diagram/scene";
import { findTiles } from "../../src/diagram/search";
import { filesOf, placesOf } from "../../src/diagram/selection";
import { layOut } from "../../src/layout/layout";
import { byteSize, flopCount, shapeLabel } from "../../src/names";
import { markFaults } from "../../src/runs/atlas";
import { change, link, showing, span, tile } from "./diagrams";

function port(name: string, shape = [2, 8], dtype = "torch.float32"): Port {
  return { name, shape, dtype };
}

function call(id: string, ran: Partial<Execution> = {}, details: Partial<Node> = {}): Tile {
  const execution: Execution = {
    status: "ran",
    error: null,
    operands: [],
    operators: [],
    flops: 0,
    activationBytes: 0,
    definition: null,
    aliases: [],
    call: 1,
    calls: 1,
    ...ran,
  };
  return tile(id, null, { outputs: [port("out")], execution, ...details });
}

const frame = (id: string, ran?: Partial<Execution>, details?: Partial<Node>) =>
  call(id, ran, { kind: "module", ...details });

function captured(tiles: Tile[], links: Link[] = []): Atlas {
  const diagram = { tiles, links, changeTiles: [], unfolded: null };
  return new Atlas(diagram, [], { sources: { "model.py": "blob" } });
}

function at(atlas: Atlas, id: string): Tile {
  const found = atlas.find(id);
  if (!found) throw new Error(`No tile ${id}`);
  return found;
}

function figureOf(atlas: Atlas, id: string, opened: string[] = []) {
  const scene = buildScene(atlas, showing(opened));
  return pictureOf(scene, layOut(scene), "diff").figures.find(({ box }) => box.id === id);
}

const error = { type: "RuntimeError", message: "shapes do not fit", span: span(9) };
const failing = (ending: Execution["status"]) => [
  frame("root", { status: ending }),
  frame("block", { status: "interrupted" }),
  call("block/bad", { status: "failed", error }),
];

test("an error is on its card, or on the closed frame that hides it", () => {
  const atlas = captured(failing("interrupted"));
  expect(figureOf(atlas, "block")).toMatchObject({
    outline: "error",
    change: null,
    face: { fault: { label: "Failed inside" }, error: [] },
  });
  expect(figureOf(atlas, "block", ["block"])?.outline).toBe("interrupted");
  const bad = figureOf(atlas, "block/bad", ["block"])?.face;
  expect(bad?.fault?.label).toBe("Failed");
  expect(bad?.error.join(" ")).toBe("RuntimeError: shapes do not fit");
  expect(findTiles(atlas, "after", "failed").map(({ id }) => id)).toEqual(["block/bad"]);
});

test("an error keeps its outline on a changed card, and the change its own signal", () => {
  const bad = { ...call("bad", { status: "failed", error }), status: "modified" as const };
  expect(figureOf(captured([frame("root"), bad]), "bad")).toMatchObject({
    outline: "error",
    change: "modified",
  });
});

test.each([
  ["ran", true],
  ["interrupted", false],
] as const)("an error under a model that %s was caught: %s", (ending, expected) => {
  const atlas = captured(failing(ending));
  expect(isCaught(atlas, at(atlas, "block/bad"), "after")).toBe(expected);
});

test("rows are numbered from zero, and have a dtype only where it tells something", () => {
  const operands = [port("input"), port("other", [8])];
  const atlas = captured([
    frame("root"),
    call("x", {}, { kind: "input" }),
    call("add", { operands, call: 2, calls: 3 }),
    call("cast", { operands: [port("input")] }, { outputs: [port("out", [2, 8], "torch.int8")] }),
  ]);
  const face = (id: string) => faceOf(atlas, at(atlas, id), "after", showing());
  const rows = (id: string) => face(id).tensors.map((row) => Object.values(row).join(" "));
  expect(rows("add")).toEqual(["IN 0 [2, 8]  input", "IN 1 [8]  other", "OUT [2, 8]  out"]);
  expect(rows("cast")).toEqual(["IN [2, 8] float32 input", "OUT [2, 8] int8 out"]);
  expect(rows("x")).toEqual(["OUT [2, 8] float32 out"]);
  expect(face("add").caption).toBe("Linear · call 2 of 3");
});

test("a review does not say of one call that its inputs changed with those of its line", () => {
  const fields = [
    { name: "eps", before: "1e-05", after: "1e-06" },
    { name: "inputs", before: "block", after: "Clamp" },
  ];
  const tiles = [frame("root"), { ...call("norm"), status: "modified" as const }];
  const atlas = new Atlas(
    { tiles, links: [], changeTiles: [["norm"]], unfolded: null },
    [change("modified", { reasons: ["arguments", "inputs"], fields })],
    { placed: { side: "after", reasons: [""] } },
  );
  const face = faceOf(atlas, at(atlas, "norm"), "diff", showing());
  expect([face.label, face.fields.map(({ name }) => name)]).toEqual(["Modified", ["eps"]]);
});

test("many tensors from one block share a line into a card", () => {
  const ports = Array.from({ length: 9 }, (_, index) => port(`out[${index}]`));
  const atlas = captured(
    [frame("root"), call("norm"), call("cache"), call("end", { operands: ports })],
    ports.map((_, index) => link(index === 0 ? "norm" : "cache", "end", null, index)),
  );
  expect(figureOf(atlas, "end")?.ports.map(({ label }) => label)).toEqual(["0", "1–8"]);
});

test("a card that gathers a long loop keeps a few lines, and both ends tell of the others", () => {
  const steps = Array.from({ length: 100 }, (_, index) => `step${index}`);
  const atlas = captured(
    [frame("root"), ...steps.map((id) => call(id)), call("stack")],
    steps.map((id, index) => link(id, "stack", null, index)),
  );
  const scene = buildScene(atlas, showing());
  expect(scene.connections.map(({ port }) => port)).toEqual([0, 1, 2, 97, 98, 99]);
  const notes = ["stack", "step2", "step3"].map((id) => scene.face(at(atlas, id), "after").undrawn);
  expect(notes).toEqual(["94 lines not drawn", null, "1 line not drawn"]);
  expect(scene.flow).toHaveLength(100);
  const { labels } = pictureOf(scene, layOut(scene), "after");
  expect(labels.map(({ text }) => text)).toEqual(["No lines drawn"]);
});

test("a path of thousands of cards is laid out, beside a line that skips it", () => {
  const ids = Array.from({ length: 6000 }, (_, index) => `step${index}`);
  const chain = ids.slice(1).map((id, index) => link(`step${index}`, id));
  const atlas = captured(
    [frame("root"), ...ids.map((id) => call(id))],
    [...chain, link("step0", "step5999", null, 1)],
  );
  const { rects } = layOut(buildScene(atlas, showing()));
  expect(new Set(ids.slice(1, -1).map((id) => rects.get(id)?.x)).size).toBe(1);
  expect(new Set(ids.map((id) => rects.get(id)?.y)).size).toBe(ids.length);
}, 60_000);

test("the heaviest count every copy once, and a module's weights once for all its calls", () => {
  const block = (id: string) => [
    frame(id, { flops: 30 }),
    call(`${id}/product`, { flops: 30 }, { kind: "operation", path: null }),
    call(`${id}/view`, {}, { kind: "operation", path: null }),
  ];
  const step = (id: string) => call(id, { flops: 20 }, { path: "step", parameters: 72 });
  const atlas = captured([
    frame("root", { flops: 100 }, { parameters: 100 }),
    step("once"),
    step("twice"),
    ...block("0"),
    ...block("1"),
  ]);
  at(atlas, "0").copies = 2;
  at(atlas, "1").copyOf = "0";
  const ranked = (measure: "flops" | "parameters") =>
    rank(atlas, measure).map(({ tile, share }) => `${tile.id} ${share.label}`);
  expect(ranked("flops")).toEqual(["0 60% for all 2", "once 20%", "twice 20%"]);
  expect(ranked("parameters")).toEqual(["once 72%, shared"]);
  expect(measuresOf(atlas)).toEqual(["parameters", "flops"]);
});

test("a block of a library is shown at the project's line that leads to it", () => {
  const outside = { ...span(500), file: "library/layers.py" };
  const atlas = captured([
    frame("root"),
    frame("encoder", {}, { span: span(4) }),
    call("encoder/linear", {}, { span: outside, callSpan: outside }),
  ]);
  const places = placesOf(atlas, { tile: "encoder/linear" }, "after");
  expect(places.map((place) => place.span)).toEqual([span(4)]);
  expect(filesOf(atlas)).toEqual(["model.py"]);
  expect(atlas.isOutside("constructor")).toBe(true);
});

test("the older of two chosen captures is the before side, and a third replaces the second", () => {
  const day = (id: string) => ({ id, createdAt: `2025-01-0${id}T00:00:00Z` });
  const choose = (...ids: string[]) => ids.map(day).reduce(toggled, []);
  expect(sidesOf(choose("2", "1"))).toEqual(["1", "2"]);
  expect(sidesOf(choose("2", "1", "3"))).toEqual(["2", "3"]);
  expect(sidesOf(choose("2", "1", "2"))).toBeUndefined();
});

test("the offered command quotes a model's name for the shell", () => {
  expect(recordingCommand("https://portal/p/nets", "it's $(new).py:Net")).toBe(
    `layerdiff capture --model 'it'\\''s $(new).py:Net()' --inputs 'torch.randn(1, 3, 224, 224)' --push https://portal/p/nets`,
  );
});

test("names and figures", () => {
  expect(nameOf({ target: "torch.nn.modules.rnn.LSTM" })).toBe("LSTM");
  expect(nameOf({ target: "model.py:Net(torch.nn.ReLU)" })).toBe("Net(torch.nn.ReLU)");
  expect([0, 999_999, 4_089e6].map(flopCount)).toEqual(["0 FLOPs", "1 MFLOPs", "4.09 GFLOPs"]);
  expect(shapeLabel([2, -1, 0])).toBe("[2, ?, 0]");
  expect(byteSize(803_000)).toBe("803 kB");
  expect(["flops", "other"].map((overlay) => readSearch({ overlay }).overlay)).toEqual([
    "flops",
    undefined,
  ]);
});

test("two chosen captures keep their sides in the address", () => {
  const chosen = [
    { id: "newer", createdAt: "2026-02-01" },
    { id: "older", createdAt: "2026-01-01" },
  ];
  expect(sidesOf(readChoices(writeChoices(chosen)))).toEqual(["older", "newer"]);
  expect(readChoices("a,a,,b,c")).toEqual([{ id: "a" }, { id: "b" }]);
});

test("a step between totals has its sign, its unit and its share of the old", () => {
  expect(describeStep(4e9, 3e9, flopCount)).toBe("−1 GFLOPs (25%)");
  expect(describeStep(0, 512, byteSize)).toBe("+512 B");
});

test("a new failure is told from an argument of the same name", () => {
  function faults(aspects: Difference["aspects"], ...values: [string, string | null][]) {
    const fields = values.map(([name, after]) => ({ name, before: null, after }));
    const difference = { aspects, fields, title: "", message: "", calls: [] };
    const marked: ShownField[] = markFaults({ ...difference, status: "modified" }).fields;
    return marked.filter(({ isNewFault }) => isNewFault).map(({ after }) => after);
  }
  expect(faults(["status"], ["status", "failed"], ["error", "KeyError"])).toEqual([
    "failed",
    "KeyError",
  ]);
  expect(faults(["call"], ["error", "KeyError"])).toEqual(["KeyError"]);
  expect(faults(["status"], ["status", "ran"], ["error", null])).toEqual([]);
  expect(faults(["arguments"], ["status", "failed"], ["error", "a: b"])).toEqual([]);
  expect(faults(["arguments", "status"], ["error", "1"], ["error", "KeyError"])).toEqual([
    "KeyError",
  ]);
});
