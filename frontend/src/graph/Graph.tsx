import { ReactFlow, ReactFlowProvider, useReactFlow, useViewportStore } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import {
  type KeyboardEvent,
  type RefObject,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Tile } from "../api/records";
import type { Atlas } from "../diagram/atlas";
import { buildScene } from "../diagram/scene";
import type { Mode } from "../diagram/sides";
import { emblemOf } from "../theme/families";
import { Notice, Pending } from "../ui/Notice";
import { useShortcuts } from "../ui/useShortcuts";
import { MIN_ZOOM } from "./camera";
import { interpretKey } from "./keys";
import { buildNodes, withSelection } from "./nodes";
import { Controls, Legend, Trail } from "./Overlay";
import { TileActions, TileNode } from "./TileNode";
import { type Aim, useCamera } from "./useCamera";
import { useDrawing } from "./useDrawing";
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
  const pathTo = (tile: Tile | undefined) =>
    tile ? atlas.ancestors(tile).map(({ id }) => id) : [];
  const [opened, setOpened] = useState(() => new Set(pathTo(selected)));
  const [aim, setAim] = useState<Aim>({ tile: selected ?? atlas.root, move: "reveal" });
  const [seen, setSeen] = useState({ selected, visit });
  if (seen.selected !== selected || seen.visit !== visit) {
    setSeen({ selected, visit });
    const path = pathTo(selected);
    if (path.some((id) => !opened.has(id))) setOpened(new Set([...opened, ...path]));
    if (selected) setAim({ tile: selected, move: "reveal" });
  }

  const scene = useMemo(() => buildScene(atlas, opened), [atlas, opened]);
  const { drawing, failure } = useDrawing(scene);
  const isReady = useCamera(atlas, scene, drawing, aim);
  const plain = useMemo(
    () => (drawing ? buildNodes(atlas, drawing, mode) : []),
    [atlas, drawing, mode],
  );
  const nodes = useMemo(() => withSelection(plain, selected?.id), [plain, selected]);

  const toggle = useCallback((tile: Tile) => {
    setOpened((current) => {
      const next = new Set(current);
      if (!next.delete(tile.id)) next.add(tile.id);
      return next;
    });
    setAim({ tile, move: "hold" });
  }, []);
  const latestOnSelect = useRef(onSelect);
  useLayoutEffect(() => {
    latestOnSelect.current = onSelect;
  });
  const actions = useMemo(
    () => ({ select: (tile: Tile) => latestOnSelect.current(tile), toggle }),
    [toggle],
  );

  function openOnly(ids: string[]) {
    setOpened(new Set(ids));
    setAim({ tile: selected ?? atlas.root, move: "reveal" });
  }
  const fit = () => setAim({ tile: atlas.root, move: "all" });
  useShortcuts({
    f: fit,
    "+": () => flow.zoomIn(),
    "=": () => flow.zoomIn(),
    "-": () => flow.zoomOut(),
  });

  function onKeyDown(event: KeyboardEvent) {
    const id = event.target instanceof HTMLElement ? event.target.dataset.tile : undefined;
    const action = id === undefined ? null : interpretKey(event.key, nodes, id);
    if (!action) return;
    event.preventDefault();
    if (action.select) onSelect(action.select);
    if (action.toggle) toggle(action.toggle);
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
            onFit={fit}
            onExpandAll={() => openOnly(atlas.diagram.tiles.map(({ id }) => id))}
            onCollapseAll={() => openOnly([])}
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
