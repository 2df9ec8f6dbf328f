import { describe, expect, test } from "vitest";
import { need } from "../../src/collections";
import { type FlowCache, layOut } from "../../src/layout/layout";
import type { Box, Layout, Point, Problem, Rect } from "../../src/layout/types";

const HEADER = 40;

/** Boxes are paths such as `block/norm`, and lines are chains such as `x > block/norm > y`. */
function problemOf(paths: string[], chains: string[]): Problem {
  const boxes = ["", ...paths].map(
    (id): Box => ({
      id,
      parent: id === "" ? null : id.split("/").slice(0, -1).join("/"),
      open: id === "" || paths.some((path) => path.startsWith(`${id}/`)),
      width: 160,
      height: HEADER,
    }),
  );
  const connections = chains.flatMap((chain, port) => {
    const stops = chain.split(" > ");
    return stops
      .slice(1)
      .map((target, index) => ({ source: stops[index] ?? "", target, port, sides: 3 }));
  });
  return { boxes, connections };
}

const centre = (layout: Layout, id: string) => {
  const rect = need(layout.rects, id);
  return rect.x + rect.width / 2;
};

const overlaps = (one: Rect, other: Rect) =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

/** A curve stays within the rectangle that its ends span. */
const hull = (from: Point, to: Point): Rect => ({
  x: Math.min(from.x, to.x),
  y: Math.min(from.y, to.y),
  width: Math.abs(from.x - to.x),
  height: Math.abs(to.y - from.y),
});

const thicken = (line: Rect) => ({ ...line, width: line.width || 1, height: line.height || 1 });

/** Everything that would make a drawing wrong, in words. */
function faults(problem: Problem, layout: Layout): string[] {
  const found: string[] = [];
  const solids = problem.boxes.map((box) => ({
    ...need(layout.rects, box.id),
    height: box.height,
  }));
  problem.boxes.forEach((box, index) => {
    const rect = need(layout.rects, box.id);
    const frame = box.parent === null ? rect : need(layout.rects, box.parent);
    const inside =
      rect.x >= frame.x &&
      rect.x + rect.width <= frame.x + frame.width &&
      rect.y + rect.height <= frame.y + frame.height;
    if (!inside) found.push(`${box.id} leaves its frame`);
    for (const other of problem.boxes.slice(0, index)) {
      if (other.parent === box.parent && overlaps(rect, need(layout.rects, other.id))) {
        found.push(`${box.id} overlaps ${other.id}`);
      }
    }
  });
  for (const { points, connections } of layout.wires) {
    const hulls = points.slice(1).map((point, index) => hull(points[index] ?? point, point));
    if (hulls.some((each) => solids.some((solid) => overlaps(each, solid)))) {
      found.push(`line ${connections} cuts a card`);
    }
  }
  const stretches = layout.wires.flatMap(({ points, connections: [first = 0] }) =>
    points
      .slice(1)
      .map((point, index) => hull(points[index] ?? point, point))
      .filter((rect) => rect.width === 0 || rect.height === 0)
      .map((rect) => ({ rect: thicken(rect), value: problem.connections[first]?.source })),
  );
  for (const one of stretches) {
    for (const other of stretches) {
      const isParallel = (one.rect.width === 1) === (other.rect.width === 1);
      if (one.value !== other.value && isParallel && overlaps(one.rect, other.rect)) {
        found.push(`${one.value} and ${other.value} share a line`);
      }
    }
  }
  problem.connections.forEach(({ source, target }, index) => {
    if (!isJoined(problem, layout, index)) found.push(`${source} > ${target} is broken`);
  });
  return found;
}

/** Whether the wires of a connection make one line from its source to an arrow on its target. */
function isJoined(problem: Problem, layout: Layout, index: number): boolean {
  const { source = "", target = "" } = problem.connections[index] ?? {};
  const [from, to] = [need(layout.rects, source), need(layout.rects, target)];
  const wires = layout.wires.filter((wire) => wire.connections.includes(index));
  const within = (point: Point, rect: Rect) => point.x >= rect.x && point.x <= rect.x + rect.width;
  const ends = wires.map((wire) => [wire.points[0], wire.points.at(-1)] as [Point, Point]);
  // A line passes behind the header of a frame that it enters.
  const meet = (one: Point, other: Point) =>
    one.x === other.x && [0, HEADER].includes(Math.abs(one.y - other.y));
  const reached = ends.filter(([start]) => start.y === from.y + from.height && within(start, from));
  for (const wire of reached) {
    const touching = ends.filter((next) => next.some((end) => wire.some((own) => meet(own, end))));
    reached.push(...touching.filter((next) => !reached.includes(next)));
  }
  return reached.some(
    (wire) => wires[ends.indexOf(wire)]?.arrives && wire[1].y === to.y && within(wire[1], to),
  );
}

/** Frames in frames, with lines between any two cards, backwards too. */
function randomProblem(seed: number): Problem {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const frames = [""];
  const paths = Array.from({ length: 6 + below(30) }, (_, index) => {
    const path = `${frames[below(frames.length)]}n${index}`;
    if (below(4) === 0) frames.push(`${path}/`);
    return path;
  });
  const cards = paths.filter((path) => !paths.some((other) => other.startsWith(`${path}/`)));
  const chains = cards.map(() => `${cards[below(cards.length)]} > ${cards[below(cards.length)]}`);
  const problem = problemOf(paths, chains);
  for (const box of problem.boxes.filter((each) => !each.open)) {
    box.width = 120 + 8 * below(30);
    box.height = 36 + 16 * below(4);
  }
  return problem;
}

describe("layOut", () => {
  test("keeps the main path straight past a residual and through a frame", () => {
    const problem = problemOf(
      ["x", "norm", "mlp", "mlp/up", "mlp/down", "add", "out"],
      ["x > add", "x > norm > mlp/up > mlp/down > add > out"],
    );
    const layout = layOut(problem);
    const spine = ["x", "norm", "mlp/up", "mlp/down", "add", "out"];
    expect(new Set(spine.map((id) => centre(layout, id))).size).toBe(1);
    expect(faults(problem, layout)).toEqual([]);
  });

  test("keeps parallel branches in source order, around the main path", () => {
    const layout = layOut(
      problemOf(["x", "q", "k", "v", "mix"], ["x > q > mix", "x > k > mix", "x > v > mix"]),
    );
    expect(centre(layout, "q")).toBeLessThan(centre(layout, "k"));
    expect(centre(layout, "k")).toBeLessThan(centre(layout, "v"));
    expect([centre(layout, "x"), centre(layout, "mix")]).toEqual([
      centre(layout, "k"),
      centre(layout, "k"),
    ]);
  });

  test("stacks a chain of frames in one column, wherever their own paths lean", () => {
    const blocks = ["one", "two", "three"];
    // The longest path starts at a parameter, beside the line that comes in.
    const inner = ["bias", "a", "b", "in", "add"];
    const problem = problemOf(
      ["x", ...blocks.flatMap((block) => [block, ...inner.map((name) => `${block}/${name}`)]), "y"],
      [
        ["x", ...blocks.flatMap((block) => [`${block}/in`, `${block}/add`]), "y"].join(" > "),
        ...blocks.map((block) => `${block}/bias > ${block}/a > ${block}/b > ${block}/add`),
      ],
    );
    const layout = layOut(problem);
    expect(new Set(blocks.map((id) => centre(layout, id))).size).toBe(1);
    expect(faults(problem, layout)).toEqual([]);
  });

  test("gives two uses of one value two arrows", () => {
    const { wires } = layOut(problemOf(["x", "add"], ["x > add", "x > add"]));
    expect(new Set(wires.map((wire) => wire.points.at(-1)?.x)).size).toBe(2);
  });

  test("puts a parameter in the row above its use", () => {
    const { rects } = layOut(
      problemOf(["x", "bias", "a", "b", "add"], ["x > a > b > add", "bias > add"]),
    );
    expect(need(rects, "bias").y).toBe(need(rects, "b").y);
  });

  test("runs one lane for a value that every block reads", () => {
    const blocks = Array.from({ length: 30 }, (_, index) => `block${index}`);
    const problem = problemOf(
      ["x", "mask", ...blocks],
      [["x", ...blocks].join(" > "), ...blocks.map((block) => `mask > ${block}`)],
    );
    const layout = layOut(problem);
    expect(need(layout.rects, "").width).toBeLessThan(3 * 160);
    expect(faults(problem, layout)).toEqual([]);
  });

  test("shelves what nothing connects to", () => {
    const layout = layOut(problemOf(["x", "spare", "y", "other"], ["x > y"]));
    expect(layout.shelves.map((shelf) => shelf.boxes)).toEqual([["spare", "other"]]);
    expect(centre(layout, "spare")).toBeGreaterThan(centre(layout, "x"));
  });

  test("puts a shelf in a nook of the flow, if there is one, and not beside it", () => {
    const [names, chains] = [
      ["x", "q", "k", "v", "mix", "a", "b", "y"],
      ["x > q > mix", "x > k > mix", "x > v > mix > a > b > y"],
    ];
    const problem = problemOf([...names, "spare"], chains);
    for (const box of problem.boxes) if (/^[qkv]$/.test(box.id)) box.width = 240;
    const layout = layOut(problem);
    const right = (id: string) => need(layout.rects, id).x + need(layout.rects, id).width;
    expect(right("spare")).toBeLessThanOrEqual(right("v"));
    expect(faults(problem, layout)).toEqual([]);
  });

  test("draws the cycle that two swapped layers make", () => {
    const problem = problemOf(["x", "a", "b", "y"], ["x > a > b > y", "x > b > a > y"]);
    expect(faults(problem, layOut(problem))).toEqual([]);
  });

  test("lays out identical frames once", () => {
    const blocks = ["one", "two", "three"];
    const paths = blocks.flatMap((block) => [block, `${block}/a`, `${block}/b`]);
    const chain = ["x", ...paths.filter((path) => path.includes("/")), "y"].join(" > ");
    const cache: FlowCache = new Map();
    layOut(problemOf(["x", ...paths, "y"], [chain]), cache);
    expect(cache.size).toBe(2);
  });

  test("never overlaps cards or lines, cuts through a card, or breaks a line", () => {
    for (let seed = 1; seed <= 150; seed++) {
      const problem = randomProblem(seed);
      expect(faults(problem, layOut(problem)), `seed ${seed}`).toEqual([]);
    }
  }, 120_000);
});

describe("dragging", () => {
  const chain = problemOf(["x", "a", "b", "y"], ["x > a > b > y", "x > y"]);
  const dragged = (id: string, x: number, y: number) =>
    layOut({ ...chain, moves: new Map([[id, { x, y }]]) });

  test("puts a card where it was dropped, and grows its frame around it", () => {
    const layout = dragged("a", -300, 20);
    expect(centre(layout, "a") - centre(layout, "b")).toBe(-300);
    expect(need(layout.rects, "a").y).toBe(need(layOut(chain).rects, "a").y + 20);
    expect(faults(chain, layout)).toEqual([]);
  });

  test("moves a card that was dropped on another to the nearest free place", () => {
    const layout = dragged("a", -150, 60);
    expect(layout.moved.get("a")).toEqual({ x: -186, y: 60 });
    expect(faults(chain, layout)).toEqual([]);
  });

  test("keeps a card well above one that it does not feed", () => {
    const { rects } = layOut({
      ...chain,
      moves: new Map([
        ["a", { x: 400, y: 90 }],
        ["y", { x: 400, y: -140 }],
      ]),
    });
    const [a, y] = [need(rects, "a"), need(rects, "y")];
    expect(Math.abs(a.y - y.y) - HEADER).toBeGreaterThan(40);
  });

  test("leaves lines alone that the card neither holds nor covers", () => {
    const last = (layout: Layout) => {
      const { points = [] } = layout.wires.find((wire) => wire.connections.includes(2)) ?? {};
      return points.map(({ x, y }) => [x - centre(layout, "y"), y]);
    };
    expect(last(dragged("a", -300, 0))).toEqual(last(layOut(chain)));
  });

  test("never overlaps cards, cuts through a card, or breaks a line", () => {
    for (let seed = 1; seed <= 150; seed++) {
      const problem = randomProblem(seed);
      const some = problem.boxes.filter((_, index) => index > 0 && (index + seed) % 4 === 0);
      const far = (index: number) => ((seed * 7919 + index * 104_729) % 801) - 400;
      problem.moves = new Map(some.map(({ id }, at) => [id, { x: far(at), y: far(at + 50) }]));
      // Where cards are crowded, two lines may have to share a lane.
      const found = faults(problem, layOut(problem)).filter((fault) => !/share a line/.test(fault));
      expect(found, `seed ${seed}`).toEqual([]);
    }
  }, 120_000);
});
