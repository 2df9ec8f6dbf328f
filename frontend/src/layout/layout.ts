/** Lays out every open frame on its own, innermost first, then places them in one another. */

import { ensure, need } from "../collections";
import type { Flow, FlowLayout, Member } from "./flow";
import { shift } from "./geometry";
import { cutIntoLegs, type Interior } from "./legs";
import { outletPlaces } from "./ports";
import { layOutFlow } from "./routes";
import { packShelf } from "./shelf";
import type { Box, Layout, Point, Problem, Rect, Shelf } from "./types";

const PADDING = 20;
const SHELF_GAP = 36;
/** Room for the shelf's label. */
const NARROWEST_SHELF = 168;

/** Finished flows by their content. A model repeats its blocks, and a click changes few frames. */
export type FlowCache = Map<string, FlowLayout>;

/** A frame with everything in it, measured from its own top left corner. */
interface Arranged extends Member {
  flow: FlowLayout;
  flowOrigin: Point;
  rects: Map<string, Rect>;
  shelf: Shelf | null;
}

export function layOut(problem: Problem, cache: FlowCache = new Map()): Layout {
  const interiors = cutIntoLegs(problem);
  const arranged = new Map<string, Arranged>();
  for (const box of problem.boxes.toReversed()) {
    if (box.open) arranged.set(box.id, arrange(box, need(interiors, box.id), arranged, cache));
  }

  const layout: Layout = { rects: new Map(), wires: [], shelves: [] };
  for (const box of problem.boxes) {
    const frame = arranged.get(box.id);
    const corner =
      box.parent === null
        ? { x: 0, y: 0, width: (frame ?? box).width, height: (frame ?? box).height }
        : shift(need(need(arranged, box.parent).rects, box.id), need(layout.rects, box.parent));
    layout.rects.set(box.id, corner);
    if (!frame) continue;
    const bottom = corner.y + corner.height;
    if (frame.shelf) layout.shelves.push(shift(frame.shelf, corner));
    const origin = shift(frame.flowOrigin, corner);
    const { connections } = need(interiors, box.id);
    for (const { points, legs, arrives } of frame.flow.wires) {
      layout.wires.push({
        // A line that leaves the frame runs on to its lower edge, where the next one starts.
        points: points.flatMap((point) =>
          point.y === frame.flow.height && origin.y + point.y < bottom
            ? [shift(point, origin), { x: origin.x + point.x, y: bottom }]
            : [shift(point, origin)],
        ),
        connections: legs.flatMap((leg) => connections[leg] ?? []),
        arrives,
      });
    }
  }
  return layout;
}

function arrange(
  frame: Box,
  interior: Interior,
  arranged: Map<string, Arranged>,
  cache: FlowCache,
): Arranged {
  const members = interior.members.map((box): Member => {
    const card = { ...box, entries: [], exits: outletPlaces(box.width, box.outlets ?? 0) };
    const { width, height, entries, exits } = arranged.get(box.id) ?? card;
    return { width, height, entries, exits };
  });
  const problem: Flow = { members, legs: interior.legs };
  const flow = ensure(cache, JSON.stringify(problem), () => layOutFlow(problem));

  const loose = interior.members.filter((_, index) => !flow.positions.has(index));
  const packed = packShelf(
    loose.map((box) => ({ ...box, ...arranged.get(box.id) })),
    flow.height - 2 * PADDING,
  );
  const shelfWidth = loose.length > 0 ? Math.max(packed.width, NARROWEST_SHELF) : 0;
  const shelfStart = flow.width + (loose.length > 0 && flow.wires.length > 0 ? SHELF_GAP : 0);
  const content = shelfStart + shelfWidth;
  // An even width puts the centre line on a whole pixel.
  const width = 2 * Math.ceil(Math.max(frame.width, content + 2 * PADDING) / 2);
  const flowOrigin = { x: Math.round((width - content) / 2), y: frame.height };
  const shelfOrigin = shift({ x: shelfStart, y: PADDING / 2 }, flowOrigin);

  const rects = new Map<string, Rect>();
  interior.members.forEach((box, index) => {
    const position = flow.positions.get(index);
    const { width, height } = arranged.get(box.id) ?? box;
    if (position) rects.set(box.id, shift({ ...position, width, height }, flowOrigin));
  });
  loose.forEach((box, index) => {
    const slot = packed.slots[index];
    if (slot) rects.set(box.id, shift(slot, shelfOrigin));
  });
  const boxes = loose.map((box) => box.id);
  return {
    width,
    height: frame.height + Math.max(flow.height, packed.height + 1.5 * PADDING),
    entries: flow.entries.map((x) => x + flowOrigin.x),
    exits: flow.exits.map((x) => x + flowOrigin.x),
    flow,
    flowOrigin,
    rects,
    shelf:
      loose.length > 0 ? { ...shelfOrigin, width: shelfWidth, height: packed.height, boxes } : null,
  };
}
