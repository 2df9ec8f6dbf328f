import { ReactFlow, ReactFlowProvider, useReactFlow, useViewportStore } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef } from "react";
import type { Tile } from "../api/records";
import { useCommands } from "../commands/registry";
import type { Atlas } from "../diagram/atlas";
import { buildScene } from "../diagram/scene";
import type { Mode } from "../diagram/sides";
import { emblemOf } from "../theme/families";
import { Notice, Pending } from "../ui/Notice";
import { MIN_ZOOM } from "./camera";
import { interpretKey } from "./keys";
import { buildNodes, withSelection } from "./nodes";
import { Controls, Legend, Trail } from "./Overlay";
import { TileActions, TileNode } from "./TileNode";
import { useCamera } from "./useCamera";
import { useDrawing } from "./useDrawing";
import { useExploration } from "./useExploration";
import { Wires } from "./Wires";
import "@xyflow/react/base.css";
import "./graph.css";
import "./tiles.css";

interface Props {
  /** Give the graph a new key with a new atlas. */
  atlas: Atlas;
  mode: Mode;
  selected: Tile | undefined;
  /** When this changes, the selected tile is brought into view, even if it is the same tile. */
  visit: unknown;
  onSelect: (tile: Tile) => void;
}

const NODE_TYPES = { tile: TileNode };
/** Up to here every tile stays in the page, where the browser's search can find it. */
const CULL_ABOVE = 200;

export function Graph(props: Props) {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow({ atlas, mode, selected, visit, onSelect }: Props) {
  const flow = useReactFlow();
  const region = useRef<HTMLElement>(null);
  const { opened, aim, actions } = useExploration(atlas, selected, visit, onSelect);
  const scene = useMemo(() => buildScene(atlas, opened), [atlas, opened]);
  const { drawing, failure } = useDrawing(scene);
  const isReady = useCamera(atlas, scene, drawing, aim);
  const plain = useMemo(
    () => (drawing ? buildNodes(atlas, drawing, mode) : []),
    [atlas, drawing, mode],
  );
  const nodes = useMemo(() => withSelection(plain, selected?.id), [plain, selected]);

  useCommands("Graph", [
    { title: "Fit to view", keys: ["f"], run: actions.fit },
    { title: "Zoom in", keys: ["+", "="], run: () => flow.zoomIn() },
    { title: "Zoom out", keys: ["-"], run: () => flow.zoomOut() },
  ]);

  function onKeyDown(event: KeyboardEvent) {
    const id = event.target instanceof HTMLElement ? event.target.dataset.tile : undefined;
    const action = id === undefined ? null : interpretKey(event.key, nodes, id);
    if (!action) return;
    event.preventDefault();
    if (action.select) actions.walk(action.select);
    if (action.toggle) actions.toggle(action.toggle);
  }

  if (failure) {
    return (
      <Notice icon={CircleAlert} title="The graph could not be laid out" role="alert">
        <p>{failure}</p>
      </Notice>
    );
  }
  return (
    <section
      ref={region}
      className="graph"
      aria-label="Graph"
      aria-busy={!isReady || drawing?.scene !== scene}
      data-ready={isReady || undefined}
    >
      <TileActions value={actions}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={NODE_TYPES}
          aria-label="Blocks and connections"
          onKeyDown={onKeyDown}
          minZoom={MIN_ZOOM}
          maxZoom={2}
          panOnScroll
          panOnScrollSpeed={1}
          zoomOnDoubleClick={false}
          onlyRenderVisibleElements={nodes.length > CULL_ABOVE}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          elementsSelectable={false}
          elevateNodesOnSelect={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          selectionKeyCode={null}
          panActivationKeyCode={null}
          attributionPosition="top-right"
        >
          {drawing && <Wires atlas={atlas} drawing={drawing} mode={mode} selected={selected?.id} />}
          <Trail
            tiles={selected ? [...atlas.ancestors(selected), selected] : []}
            mode={mode}
            onSelect={onSelect}
          />
          <Legend present={new Set(plain.map((node) => emblemOf(node.data.face.node)))} />
          <Controls
            onFit={actions.fit}
            onExpandAll={() => actions.openOnly(atlas.diagram.tiles, selected ?? atlas.root)}
            onCollapseAll={() => actions.openOnly([], selected ?? atlas.root)}
          />
          <ZoomVariable region={region} />
        </ReactFlow>
      </TileActions>
      {!isReady && <Pending activity="Laying out" />}
    </section>
  );
}

/** Lets CSS keep outlines at a width in screen pixels, with no tile rendering on zoom. */
function ZoomVariable({ region }: { region: RefObject<HTMLElement | null> }) {
  const zoom = useViewportStore((store) => store.transform[2]);
  useEffect(() => {
    region.current?.style.setProperty("--zoom", String(zoom));
  }, [region, zoom]);
  return null;
}
