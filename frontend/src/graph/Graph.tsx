import { Panel, ReactFlow, ReactFlowProvider, useViewportStore } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import type { Revisions } from "../code/CodePane";
import { highlightOf, NO_HIGHLIGHT, withMatches } from "../diagram/highlight";
import { pictureOf } from "../diagram/picture";
import { buildScene } from "../diagram/scene";
import { findTiles } from "../diagram/search";
import type { Mode } from "../diagram/sides";
import { ExportMenu } from "../export/ExportMenu";
import { Minimap } from "../overview/Minimap";
import { Overview } from "../overview/Overview";
import { Notice, Pending } from "../ui/Notice";
import { Controls } from "./Controls";
import { MIN_ZOOM } from "./camera";
import { Find } from "./Find";
import { interpretKey, NUDGES } from "./keys";
import { buildNodes } from "./nodes";
import { Legend, Trail } from "./Overlay";
import { PanHint } from "./PanHint";
import { TileActions, TileNode } from "./TileNode";
import { useArrangement } from "./useArrangement";
import { useCamera } from "./useCamera";
import { type Exploring, useExploration } from "./useExploration";
import { useKeptFocus } from "./useKeptFocus";
import { useWindow } from "./useWindow";
import { Wires } from "./Wires";
import "@xyflow/react/base.css";
import "./graph.css";
import "./tiles.css";

interface Props extends Exploring {
  mode: Mode;
  revisions: Revisions;
  stage?: string;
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
  const region = useRef<HTMLElement>(null);
  const { presentation, aim, actions } = useExploration(props);
  const scene = useMemo(() => buildScene(atlas, presentation), [atlas, presentation]);
  const arrangement = useArrangement(props, scene, actions.hold);
  const { drawing, failure } = arrangement;
  const isReady = useCamera(
    scene,
    drawing,
    aim,
    selected,
    props.stage && `${props.stage} ${search.tile}`,
  );
  const picture = useMemo(
    () => drawing && pictureOf(drawing.scene, drawing, mode),
    [drawing, mode],
  );
  const drawn = drawing?.scene;
  const [query, setQuery] = useState("");
  const found = useMemo(() => findTiles(atlas, mode, query), [atlas, mode, query]);
  const highlight = useMemo(() => {
    if (!drawn) return NO_HIGHLIGHT;
    const around = highlightOf(drawn, mode, selected, search.trace);
    return found.length > 0 ? withMatches(around, drawn, found) : around;
  }, [drawn, mode, selected, search.trace, found]);
  const tabStop = useMemo(
    () => picture?.figures.find(({ box }) => box.id === highlight.selected) ?? picture?.figures[0],
    [picture, highlight.selected],
  );
  const { figures, lines, hasOverview } = useWindow(picture, tabStop);
  const nodes = useMemo(
    () => (picture ? buildNodes(figures, picture, highlight, tabStop) : []),
    [figures, picture, highlight, tabStop],
  );

  useKeptFocus(region, () => tabStop && actions.reveal(tabStop.tile));

  function onKeyDown(event: KeyboardEvent) {
    const id = event.target instanceof HTMLElement ? event.target.dataset.tile : undefined;
    const tile = atlas.find(id);
    const action = tile && interpretKey(event.key, picture?.figures ?? [], tile.id);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const nudge = event.shiftKey && NUDGES[event.key];
    if (nudge) return arrangement.nudge(tile, nudge);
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
      data-dragging={arrangement.isDragging || undefined}
      {...arrangement.handlers}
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
          <Panel position="top-left" className="floating wayfinder">
            <Find {...{ atlas, mode, query, found }} onQuery={setQuery} onChoose={actions.walk} />
            <Trail
              tiles={selected ? atlas.lineage(selected) : []}
              mode={mode}
              onSelect={onSelect}
            />
          </Panel>
          <Legend figures={picture?.figures} atlas={atlas} overlay={presentation.overlay} />
          <Controls
            {...props}
            actions={actions}
            onReset={arrangement.moves.size > 0 ? arrangement.reset : undefined}
          >
            {picture && <ExportMenu {...props} picture={picture} highlight={highlight} />}
          </Controls>
          <ZoomVariable region={region} />
          <PanHint region={region} />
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
