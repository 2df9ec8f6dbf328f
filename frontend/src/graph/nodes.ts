import { need } from "../collections";
import type { Atlas } from "../diagram/atlas";
import { faceOf } from "../diagram/face";
import { isShown, type Mode } from "../diagram/sides";
import type { TileFlowNode } from "./TileNode";
import type { Drawing } from "./useDrawing";

/** Open frames lie lowest, then the wires, then the cards. */
export const WIRE_LEVEL = 500;

/** React Flow's nodes. They are flat and measured up front, which makes culling cheap. */
export function buildNodes(atlas: Atlas, drawing: Drawing, mode: Mode): TileFlowNode[] {
  return drawing.scene.boxes.flatMap((box) => {
    const tile = atlas.find(box.id);
    if (!tile || !isShown(tile, mode)) return [];
    const rect = need(drawing.rects, box.id);
    const depth = atlas.ancestors(tile).length;
    const size = { width: rect.width, height: rect.height };
    return {
      id: box.id,
      type: "tile",
      position: { x: rect.x, y: rect.y },
      ...size,
      measured: size,
      handles: [],
      zIndex: box.open ? depth : WIRE_LEVEL + 1,
      domAttributes: { "aria-roledescription": undefined },
      data: {
        tile,
        box,
        rect,
        mode,
        depth,
        face: faceOf(atlas, tile, mode, box.open),
        foldable: tile !== atlas.root && atlas.childrenOf(tile).length > 0,
        tabStop: false,
      },
    };
  });
}

/** Leaves every other node as it is, so that a selection renders two tiles and not all. */
export function withSelection(nodes: TileFlowNode[], id: string | undefined): TileFlowNode[] {
  const tabStop = nodes.find((node) => node.id === id) ?? nodes[0];
  return nodes.map((node) =>
    node === tabStop
      ? { ...node, selected: node.id === id, data: { ...node.data, tabStop: true } }
      : node,
  );
}
