import { ReactFlow, ReactFlowProvider, useReactFlow, useViewportStore } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef } from "react";
import { useCommands } from "../commands/registry";
import { highlightOf, NO_HIGHLIGHT } from "../diagram/highlight";
import { pictureOf } from "../diagram/picture";
import { buildScene } from "../diagram/scene";
import type { Mode } from "../diagram/sides";
import { Minimap } from "../overview/Minimap";
import { Overview } from "../overview/Overview";
import { emblemOf } from "../theme/families";
import { Notice, Pending } from "../ui/Notice";
import { MIN_ZOOM } from "./camera";
import { interpretKey } from "./keys";
import { buildNodes } from "./nodes";
import { Controls, Legend, Trail } from "./Overlay";
import { TileActions, TileNode } from "./TileNode";
import { useCamera } from "./useCamera";
import { useDrawing } from "./useDrawing";
import { type Exploring, useExploration } from "./useExploration";
import { useWindow } from "./useWindow";
import { Wires } from "./Wires";
import "@xyflow/react/base.css";
import "./graph.css";
import "./tiles.css";

interface Props extends Exploring {
  mode: Mode;
}

const NODE_TYPES = { tile: TileNode };

export function Graph(props: Props) {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow(props: Props) {
  const { atlas, mode, selected, onSelect, search } = props;
  const flow = useReactFlow();
  const region = useRef<HTMLElement>(null);
  const { presentation, aim, actions } = useExploration(props);
  const scene = useMemo(() => buildScene(atlas, presentation), [atlas, presentation]);
  const { drawing, failure } = useDrawing(scene);
  const isReady = useCamera(scene, drawing, aim);
  const picture = useMemo(
    () => drawing && pictureOf(drawing.scene, drawing, mode),
    [drawing, mode],
  );
  const drawn = drawing?.scene;
  const highlight = useMemo(
    () => (drawn ? highlightOf(drawn, mode, selected, search.trace) : NO_HIGHLIGHT),
    [drawn, mode, selected, search.trace],
  );
  const tabStop = useMemo(
    () => picture?.figures.find(({ box }) => box.id === highlight.selected) ?? picture?.figures[0],
    [picture, highlight.selected],
  );
  const { figures, lines, hasOverview } = useWindow(picture, tabStop);
  const nodes = useMemo(
    () => (picture ? buildNodes(figures, picture, highlight, tabStop) : []),
    [figures, picture, highlight, tabStop],
  );
  const emblems = useMemo(
    () => new Set(picture?.figures.map(({ face }) => emblemOf(face.node))),
    [picture],
  );

  useCommands("Graph", [
    { title: "Fit to view", keys: ["f"], run: actions.fit },
    { title: "Zoom in", keys: ["+", "="], run: () => flow.zoomIn() },
    { title: "Zoom out", keys: ["-"], run: () => flow.zoomOut() },
  ]);

  function onKeyDown(event: KeyboardEvent) {
    const id = event.target instanceof HTMLElement ? event.target.dataset.tile : undefined;
    const action = id === undefined ? null : interpretKey(event.key, picture?.figures ?? [], id);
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
      aria-busy={!isReady || drawn !== scene}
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
          {picture &&
            (hasOverview ? (
              <Overview picture={picture} highlight={highlight} actions={actions} />
            ) : (
              <Wires lines={lines} labels={picture.labels} highlight={highlight} />
            ))}
          {picture && <Minimap picture={picture} highlight={highlight} />}
          <Trail
            tiles={selected ? [...atlas.ancestors(selected), selected] : []}
            mode={mode}
            onSelect={onSelect}
          />
          <Legend present={emblems} />
          <Controls
            onFit={actions.fit}
            onExpandAll={actions.expandAll}
            onCollapseAll={actions.collapseAll}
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
