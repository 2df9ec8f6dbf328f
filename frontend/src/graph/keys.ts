import type { Tile } from "../api/records";
import type { Figure } from "../diagram/picture";
import type { Point } from "../layout/types";

const STEP = 20;

/** With Shift, the arrow keys move a block. */
export const NUDGES: Record<string, Point | undefined> = {
  ArrowLeft: { x: -STEP, y: 0 },
  ArrowRight: { x: STEP, y: 0 },
  ArrowUp: { x: 0, y: -STEP },
  ArrowDown: { x: 0, y: STEP },
};

/** The arrow keys walk the graph as they would a tree, in evaluation order. */
export function interpretKey(
  key: string,
  figures: Figure[],
  id: string,
): { select?: Tile; toggle?: Tile } | null {
  const index = figures.findIndex(({ tile }) => tile.id === id);
  const current = figures[index];
  if (!current) return null;
  const { tile, box, face } = current;
  const go = (figure: Figure | undefined) => ({ select: figure?.tile });
  switch (key) {
    case "ArrowDown":
      return go(figures[index + 1]);
    case "ArrowUp":
      return go(figures[index - 1]);
    case "Home":
      return go(figures[0]);
    case "End":
      return go(figures.at(-1));
    case "ArrowRight":
      if (face.isFoldable && !box.open) return { toggle: tile };
      return box.open ? go(figures[index + 1]) : {};
    case "ArrowLeft":
      if (face.isFoldable && box.open) return { toggle: tile };
      return go(figures.find((figure) => figure.tile.id === tile.parent));
    default:
      return null;
  }
}
