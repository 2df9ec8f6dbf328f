import type { Highlight } from "../diagram/highlight";
import type { Figure, Picture } from "../diagram/picture";
import type { TileFlowNode } from "./TileNode";

/** Open frames lie lowest, then the wires, then the cards. */
export const WIRE_LEVEL = 500;

const latest = new WeakMap<Figure, TileFlowNode>();

/**
 * React Flow's nodes, flat and measured up front. A node that looks as it did is the same object,
 * so that a selection renders two tiles and not all.
 */
export function buildNodes(
  figures: Figure[],
  { mode }: Picture,
  highlight: Highlight,
  tabStop: Figure | undefined,
): TileFlowNode[] {
  return figures.map((figure) => {
    const { box, rect, depth } = figure;
    const selected = box.id === highlight.selected;
    const [isQuiet, isTabStop] = [highlight.isQuiet(figure), figure === tabStop];
    const last = latest.get(figure);
    if (
      last?.selected === selected &&
      last.data.isQuiet === isQuiet &&
      last.data.isTabStop === isTabStop
    ) {
      return last;
    }
    const size = { width: rect.width, height: rect.height };
    const node: TileFlowNode = {
      id: box.id,
      type: "tile",
      position: { x: rect.x, y: rect.y },
      ...size,
      measured: size,
      handles: [],
      selected,
      zIndex: box.open ? depth : WIRE_LEVEL + 1,
      domAttributes: { "aria-roledescription": undefined },
      data: { figure, mode, isQuiet, isTabStop },
    };
    latest.set(figure, node);
    return node;
  });
}
