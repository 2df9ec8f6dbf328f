/** Packs the members of a frame that nothing connects to. */

import type { Point, Size } from "./types";

const GAP = 12;
/** Even beside a short flow, a column is worth this much before another one starts. */
const SHORTEST_COLUMN = 420;
export const SHELF_LABEL_HEIGHT = 24;

/** Fills columns from top to bottom, in source order, under a label. */
export function packShelf(sizes: Size[], flowHeight: number): Size & { positions: Point[] } {
  const area = sizes.reduce((sum, size) => sum + (size.width + GAP) * (size.height + GAP), 0);
  const limit = Math.max(flowHeight, SHORTEST_COLUMN, Math.sqrt(area));
  const positions: Point[] = [];
  let [x, y, width, height] = [0, SHELF_LABEL_HEIGHT, 0, 0];
  for (const size of sizes) {
    if (y > SHELF_LABEL_HEIGHT && y + size.height > limit) {
      [x, y] = [width + GAP, SHELF_LABEL_HEIGHT];
    }
    positions.push({ x, y });
    width = Math.max(width, x + size.width);
    height = Math.max(height, y + size.height);
    y += size.height + GAP;
  }
  return { width, height, positions };
}
