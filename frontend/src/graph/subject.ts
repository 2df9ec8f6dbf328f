/** What the camera should take in when it goes to a tile. */

import type { Tile } from "../api/records";
import { minBy, need } from "../collections";
import { overlaps } from "../layout/geometry";
import type { Rect, Size } from "../layout/types";
import type { Subject } from "./camera";
import type { Drawing } from "./useDrawing";

/** The tile must be on show. */
export function subjectOf({ scene, rects }: Drawing, tile: Tile, screen: Size): Subject {
  const { atlas } = scene;
  const [rect, bounds] = [need(rects, tile.id), need(rects, atlas.root.id)];
  const placed = (tiles: Tile[]) => tiles.flatMap(({ id }) => rects.get(id) ?? []);
  const start = startOf(placed(atlas.childrenOf(tile)), rect.y, screen);
  if (start) {
    // An open frame may be far larger than the screen: look at its header, above its start.
    const { height = 0 } = scene.boxes.find(({ id }) => id === tile.id) ?? {};
    return { target: { ...start, y: rect.y, height }, frame: rect, bounds };
  }
  const neighbours = scene.connections
    .flatMap(({ source, target }) =>
      source === tile.id ? target : target === tile.id ? source : [],
    )
    .map((id) => need(rects, id));
  const counterparts = tile.status === "unresolved" ? placed(atlas.fellowsOf(tile)) : [];
  const frame = need(rects, tile.parent ?? tile.id);
  return { target: rect, company: [counterparts, neighbours], frame, bounds };
}

/** Below its first block, a wide frame may have little but lines. It then starts elsewhere. */
export function startOf(blocks: Rect[], top: number, screen: Size): Rect | undefined {
  const viewAt = ({ x, width }: Rect) => ({ ...screen, x: x + (width - screen.width) / 2, y: top });
  const upper = blocks.filter(({ y }) => y < top + screen.height);
  const seenFrom = (block: Rect) => upper.filter((each) => overlaps(each, viewAt(block))).length;
  const [first, fullest] = [blocks[0], minBy(upper, (block) => -seenFrom(block))];
  return first && fullest && seenFrom(fullest) > 1.5 * seenFrom(first) ? fullest : first;
}
