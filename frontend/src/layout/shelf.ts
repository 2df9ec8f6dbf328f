/** Packs the members of a frame that nothing connects to. */

import type { Flow, FlowLayout } from "./flow";
import { grow, overlaps, stretchesOf } from "./geometry";
import type { Point, Rect, Size } from "./types";

const GAP = 14;
/** The graph's pane is taller than it is wide, so a column runs about this far before another starts. */
const SHORTEST_COLUMN = 760;
const LABEL_HEIGHT = 24;

/** Fills columns from top to bottom, in source order. Cards are stretched to one width. */
export function packShelf(
  members: (Size & { open: boolean })[],
  flowHeight: number,
): Size & { slots: Rect[] } {
  const area = members.reduce((sum, size) => sum + (size.width + GAP) * (size.height + GAP), 0);
  const total = members.reduce((sum, size) => sum + size.height + GAP, 0);
  const columns = Math.round(total / Math.max(flowHeight, SHORTEST_COLUMN, Math.sqrt(area)));
  const limit = total / Math.max(columns, 1);
  const cardWidth = Math.max(0, ...members.map((member) => (member.open ? 0 : member.width)));
  const slots: Rect[] = [];
  let [x, y, width, height] = [0, LABEL_HEIGHT, 0, 0];
  for (const member of members) {
    if (y - LABEL_HEIGHT >= limit) [x, y] = [width + GAP, LABEL_HEIGHT];
    const slot = { x, y, width: member.open ? member.width : cardWidth, height: member.height };
    slots.push(slot);
    width = Math.max(width, x + slot.width);
    height = Math.max(height, y + slot.height);
    y += slot.height + GAP;
  }
  return { width, height, slots };
}

const NOOK_MARGIN = 24;

/** The lowest empty place at the right of a flow that holds the shelf, so that no frame widens. */
export function findNook({ members }: Flow, flow: FlowLayout, shelf: Size): Point | undefined {
  const x = flow.width - shelf.width;
  if (x < 0) return undefined;
  const cards = [...flow.positions].map(([index, at]) => ({ ...shelf, ...members[index], ...at }));
  const taken = [...cards, ...flow.wires.flatMap(({ points }) => stretchesOf(points))];
  let y = flow.height - NOOK_MARGIN - shelf.height;
  while (y >= NOOK_MARGIN / 2) {
    const needed = grow({ x, y, ...shelf }, NOOK_MARGIN);
    const blocker = taken.find((rect) => overlaps(needed, rect));
    if (!blocker) return { x, y };
    y = blocker.y - NOOK_MARGIN - shelf.height;
  }
  return undefined;
}
