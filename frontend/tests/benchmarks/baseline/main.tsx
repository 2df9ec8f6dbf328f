/** React Flow drawing every card: the Canvas's own cards and places, with nothing left out. */

import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "../../../src/theme/base.css";
import "../../../src/ui/controls.css";
import "@xyflow/react/base.css";
import "../../../src/graph/graph.css";
import "../../../src/graph/tiles.css";
import { type NodeProps, ReactFlow } from "@xyflow/react";
import { memo } from "react";
import { createRoot } from "react-dom/client";
import type { Diagram } from "../../../src/api/records";
import { NO_HIGHLIGHT } from "../../../src/diagram/highlight";
import { pictureOf } from "../../../src/diagram/picture";
import { CardFace } from "../../../src/graph/CardFace";
import { MIN_ZOOM } from "../../../src/graph/camera";
import { buildNodes } from "../../../src/graph/nodes";
import type { TileFlowNode } from "../../../src/graph/TileNode";
import { Wires } from "../../../src/graph/Wires";
import { layOut } from "../../../src/layout/layout";
import type { View } from "../../../src/overview/sight";
import { installPalette } from "../../../src/theme/theme";
import { unfoldedScene } from "../unfolded";

declare global {
  interface Window {
    drawEveryCard: (diagram: Diagram, view: View) => void;
  }
}

/** Unlike the Canvas's tile it does not watch the viewport, which would slow the baseline down. */
const PlainTile = memo(({ data: { figure, mode } }: NodeProps<TileFlowNode>) => (
  <div className="tile" data-open={figure.box.open || undefined}>
    <div className="card" style={{ height: figure.box.height }}>
      <CardFace face={figure.face} mode={mode} />
    </div>
  </div>
));

installPalette(document.documentElement);
window.drawEveryCard = (diagram, { width, height, ...viewport }) => {
  const scene = unfoldedScene(diagram);
  const picture = pictureOf(scene, layOut(scene), "after");
  createRoot(document.getElementById("root") ?? document.body).render(
    <div className="graph" data-ready style={{ width, height, ...{ "--zoom": viewport.zoom } }}>
      <ReactFlow
        nodes={buildNodes(picture.figures, picture, NO_HIGHLIGHT, undefined)}
        nodeTypes={{ tile: PlainTile }}
        defaultViewport={viewport}
        minZoom={MIN_ZOOM}
        panOnScroll
        panOnScrollSpeed={1}
        nodesDraggable={false}
      >
        <Wires lines={picture.lines} labels={picture.labels} highlight={NO_HIGHLIGHT} />
      </ReactFlow>
    </div>,
  );
};
