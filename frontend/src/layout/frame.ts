/** Arranges one open frame: its flow under its header, and its shelf in a nook of that or beside it. */

import { ensure } from "../collections";
import type { Flow, FlowLayout, FlowWire, Member } from "./flow";
import { shift } from "./geometry";
import type { Interior } from "./legs";
import { layOutFlow } from "./routes";
import { findNook, packShelf } from "./shelf";
import type { Box, Rect, Shelf } from "./types";

export const PADDING = 20;
const SHELF_GAP = 36;
/** Room for the shelf's label. */
const NARROWEST_SHELF = 168;

/** Finished flows by their content. A model repeats its blocks, and a click changes few frames. */
export type FlowCache = Map<string, FlowLayout>;

/** A frame with everything in it, measured from its own top left corner. */
export interface Arranged extends Member {
  rects: Map<string, Rect>;
  wires: FlowWire[];
  shelf: Shelf | null;
}

export function arrange(
  frame: Box,
  interior: Interior,
  memberOf: (box: Box) => Member,
  cache: FlowCache,
): Arranged {
  const problem: Flow = { members: interior.members.map(memberOf), legs: interior.legs };
  const flow = ensure(cache, JSON.stringify(problem), () => layOutFlow(problem));

  const loose = interior.members.filter((_, index) => !flow.positions.has(index));
  const packed = packShelf(
    loose.map((box) => ({ ...box, ...memberOf(box) })),
    flow.height - 2 * PADDING,
  );
  const shelfWidth = loose.length > 0 ? Math.max(packed.width, NARROWEST_SHELF) : 0;
  const beside = flow.width + (loose.length > 0 && flow.wires.length > 0 ? SHELF_GAP : 0);
  const shelfStart = (loose.length > 0 &&
    findNook(problem, flow, { width: shelfWidth, height: packed.height })) || {
    x: beside,
    y: PADDING / 2,
  };
  const content = Math.max(flow.width, shelfStart.x + shelfWidth);
  // An even width puts the centre line on a whole pixel.
  const width = 2 * Math.ceil(Math.max(frame.width, content + 2 * PADDING) / 2);
  const height = frame.height + Math.max(flow.height, packed.height + 1.5 * PADDING);
  const origin = { x: Math.round((width - content) / 2), y: frame.height };
  const shelfOrigin = shift(shelfStart, origin);

  const rects = new Map<string, Rect>();
  interior.members.forEach((box, index) => {
    const position = flow.positions.get(index);
    const { width, height } = memberOf(box);
    if (position) rects.set(box.id, shift({ ...position, width, height }, origin));
  });
  loose.forEach((box, index) => {
    const slot = packed.slots[index];
    if (slot) rects.set(box.id, shift(slot, shelfOrigin));
  });
  const wires = flow.wires.map((wire) => ({
    ...wire,
    points: wire.points.map((point) => shift(point, origin)),
  }));
  const boxes = loose.map((box) => box.id);
  return {
    width,
    height,
    entries: flow.entries.map((x) => x + origin.x),
    exits: flow.exits.map((x) => x + origin.x),
    rects,
    wires: runOn(wires, origin.y + flow.height, height),
    shelf:
      loose.length > 0 ? { ...shelfOrigin, width: shelfWidth, height: packed.height, boxes } : null,
  };
}

/** A line that leaves the frame runs on to its lower edge, where the next one starts. */
export function runOn(wires: FlowWire[], from: number, edge: number): FlowWire[] {
  if (from === edge) return wires;
  return wires.map((wire) => ({
    ...wire,
    points: wire.points.flatMap((point) =>
      point.y === from ? [point, { x: point.x, y: edge }] : point,
    ),
  }));
}
