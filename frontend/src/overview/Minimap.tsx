/** The whole graph in small, to see where the view and the changes are, and to go there. */

import { Panel, useReactFlow } from "@xyflow/react";
import { type PointerEvent, useDeferredValue, useLayoutEffect, useRef, useState } from "react";
import { clamp } from "../collections";
import { useCommands } from "../commands/registry";
import type { Highlight } from "../diagram/highlight";
import type { Picture } from "../diagram/picture";
import { overlaps } from "../layout/geometry";
import type { Point, Size } from "../layout/types";
import { Brush, snap } from "./Brush";
import { mapSize, onMap, paintMap } from "./map";
import { atLeast, onScreen, seenBy, type View } from "./sight";
import { useColours } from "./useColours";
import { useViewOfGraph } from "./useViewOfGraph";
import "./minimap.css";

interface Props {
  picture: Picture;
  highlight: Highlight;
}

/** In a smaller pane it would cover too much, so it waits to be asked for. */
const SMALLEST_PANE = { width: 520, height: 400 };
/** A frame's padding may be off screen, and the graph still counts as fitting. */
const SLACK = 24;

/** The reader's choice holds for the next graph too. */
let lastChoice: boolean | undefined;

export function Minimap({ picture, highlight }: Props) {
  const view = useViewOfGraph();
  const [choice, setChoice] = useState(lastChoice);
  const { width, height } = onScreen(picture.bounds, view);
  // By size and not by place, or it would come and go during a pan.
  const fits = Math.max(width - view.width, height - view.height) <= SLACK;
  const isLost = !overlaps(picture.bounds, seenBy(view));
  const hasRoom = view.width >= SMALLEST_PANE.width && view.height >= SMALLEST_PANE.height;
  const isShown = choice ?? (hasRoom && (!fits || isLost));
  function toggle() {
    lastChoice = !isShown;
    setChoice(lastChoice);
  }
  useCommands("Graph", [{ title: "Show or hide the minimap", keys: ["m"], run: toggle }]);
  return isShown && <Chart picture={picture} highlight={highlight} view={view} />;
}

function Chart({ view, ...props }: Props & { view: View }) {
  const flow = useReactFlow();
  // A dragged card makes a new picture at every move, and the map can wait for it.
  const picture = useDeferredValue(props.picture);
  const highlight = useDeferredValue(props.highlight);
  const { bounds } = picture;
  const size = mapSize(bounds, view);
  const { width, height } = size;
  const canvas = useRef<HTMLCanvasElement>(null);
  const colours = useColours();
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const size: Size = { width, height };
    paintMap(new Brush(canvas.current, size, colours), size, picture, highlight);
  }, [picture, highlight, colours, width, height]);

  const seen = onMap(seenBy(view), bounds, size);
  /** From the pointer to the middle of the view, while it drags. */
  const grip = useRef<Point>(null);
  function pointOf({ currentTarget, clientX, clientY }: PointerEvent) {
    const { x, y } = currentTarget.getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }
  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const point = pointOf(event);
    const [x, y] = [seen.x + seen.width / 2 - point.x, seen.y + seen.height / 2 - point.y];
    // Taken hold of, the view must not jump.
    const isOnView = Math.abs(x) <= seen.width / 2 && Math.abs(y) <= seen.height / 2;
    grip.current = isOnView ? { x, y } : { x: 0, y: 0 };
    if (!isOnView) drag(event);
  }
  function drag(event: PointerEvent) {
    if (!grip.current) return;
    const [point, held] = [pointOf(event), grip.current];
    const along = (start: "x" | "y", extent: "width" | "height") => {
      // A graph that fits across the screen stays in its middle.
      const part = seen[extent] >= size[extent] ? 0.5 : (point[start] + held[start]) / size[extent];
      return view[extent] / 2 - (bounds[start] + clamp(part, 0, 1) * bounds[extent]) * view.zoom;
    };
    void flow.setViewport({ x: along("x", "width"), y: along("y", "height"), zoom: view.zoom });
  }

  const [left, top] = [clamp(seen.x, 0, width), clamp(seen.y, 0, height)];
  const [right, bottom] = [
    clamp(seen.x + seen.width, 0, width),
    clamp(seen.y + seen.height, 0, height),
  ];
  const frame = atLeast({ x: left, y: top, width: right - left, height: bottom - top }, 3);
  return (
    <Panel position="bottom-right" className="floating minimap">
      <div
        role="img"
        aria-label="Minimap"
        style={size}
        onPointerDown={press}
        onPointerMove={drag}
        onLostPointerCapture={() => {
          grip.current = null;
        }}
      >
        <canvas ref={canvas} />
        <div
          className="minimap-view"
          style={{
            transform: `translate(${snap(frame.x)}px, ${snap(frame.y)}px)`,
            width: snap(frame.width),
            height: snap(frame.height),
          }}
        />
      </div>
    </Panel>
  );
}
