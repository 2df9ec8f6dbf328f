import type { Tile } from "../api/records";
import type { TileFlowNode } from "./TileNode";

/** The arrow keys walk the graph as they would a tree, in evaluation order. */
export function interpretKey(
  key: string,
  nodes: TileFlowNode[],
  id: string,
): { select?: Tile; toggle?: Tile } | null {
  const index = nodes.findIndex((node) => node.id === id);
  const current = nodes[index]?.data;
  if (!current) return null;
  const { tile, box, foldable } = current;
  const go = (node: TileFlowNode | undefined) => ({ select: node?.data.tile });
  switch (key) {
    case "ArrowDown":
      return go(nodes[index + 1]);
    case "ArrowUp":
      return go(nodes[index - 1]);
    case "Home":
      return go(nodes[0]);
    case "End":
      return go(nodes.at(-1));
    case "ArrowRight":
      if (foldable && !box.open) return { toggle: tile };
      return box.open ? go(nodes[index + 1]) : {};
    case "ArrowLeft":
      if (foldable && box.open) return { toggle: tile };
      return go(nodes.find((node) => node.id === tile.parent));
    default:
      return null;
  }
}
