/** The whole picture on one canvas, in place of cards and wires. */

import {
  memo,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Highlight } from "../diagram/highlight";
import type { Figure, Picture } from "../diagram/picture";
import type { Actions } from "../graph/useExploration";
import type { Point } from "../layout/types";
import { plural } from "../names";
import { EMBLEMS, type Emblem, emblemOf } from "../theme/families";
import { FaultBadge } from "../ui/Fault";
import { Glyph } from "../ui/Glyph";
import { Badge } from "../ui/Status";
import { Brush, snap } from "./Brush";
import { repeatsOf } from "./cards";
import { type Icons, iconPath } from "./icons";
import { paint } from "./paint";
import { atLeast, figureAt, onScreen, type View } from "./sight";
import { useColours } from "./useColours";
import { useRest } from "./useRest";
import { useViewOfGraph } from "./useViewOfGraph";
import "./overview.css";

interface Props {
  picture: Picture;
  highlight: Highlight;
  actions: Pick<Actions, "click" | "reveal">;
}

export function Overview({ picture, highlight, actions }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [icons] = useState<Icons>({});
  const view = useViewOfGraph();
  const colours = useColours();
  const painted = usePaintedView(view);
  // Before the browser paints, so that no frame has neither cards nor overview.
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const wider = {
      x: painted.x + SPARE.x,
      y: painted.y + SPARE.y,
      zoom: painted.zoom,
      width: painted.width + 2 * SPARE.x,
      height: painted.height + 2 * SPARE.y,
    };
    const brush = new Brush(canvas.current, wider, colours);
    const screen = { ...SPARE, width: painted.width, height: painted.height };
    paint({ brush, view: wider, screen, icons }, picture, highlight);
  }, [picture, highlight, painted, colours, icons]);
  const [x, y] = (["x", "y"] as const).map((axis) =>
    snap(view[axis] - painted[axis] - SPARE[axis]),
  );
  const label = useMemo(() => `Overview of ${plural(picture.figures.length, "block")}`, [picture]);

  const pointer = usePointer(canvas, (point) => {
    const figure = figureAt(picture, point, view);
    if (!figure) return;
    actions.click(figure.tile);
    // A crowd brings the overview at zooms where a click alone would not go in.
    actions.reveal(figure.tile);
  });
  const hovered = pointer && figureAt(picture, pointer, view);
  return (
    <>
      <IconSources icons={icons} />
      <canvas
        ref={canvas}
        className="overview"
        role="img"
        aria-label={label}
        style={{ transform: `translate(${x}px, ${y}px)` }}
      />
      {hovered && <Tip figure={hovered} pointer={pointer} view={view} />}
    </>
  );
}

/** Painted beyond each edge of the screen, so that most frames of a pan only slide the canvas. */
const SPARE = { x: 120, y: 320 };

function usePaintedView(view: View): View {
  const [painted, setPainted] = useState(view);
  const isResting = useRest(view) === view;
  const isCovered =
    (["zoom", "width", "height"] as const).every((name) => view[name] === painted[name]) &&
    (["x", "y"] as const).every((axis) => Math.abs(view[axis] - painted[axis]) <= SPARE[axis]);
  if (painted === view || (isCovered && !isResting)) return painted;
  setPainted(view);
  return view;
}

const IconSources = memo(function IconSources({ icons }: { icons: Icons }) {
  return (
    <div hidden>
      {Object.entries(EMBLEMS).map(([emblem, { Icon }]) => (
        <Icon
          key={emblem}
          ref={(icon) => {
            if (icon) icons[emblem as Emblem] = iconPath(icon);
          }}
        />
      ))}
    </div>
  );
});

/** A press that moves further was a pan. */
const CLICK_SLACK = 4;

/** Where the pointer rests. React Flow's pane lies above the canvas, and gets its events. */
function usePointer(canvas: RefObject<HTMLElement | null>, onClick: (point: Point) => void) {
  const [pointer, setPointer] = useState<Point>();
  const click = useEffectEvent(onClick);
  useEffect(() => {
    const pane = canvas.current?.parentElement?.querySelector<HTMLElement>(".react-flow__pane");
    if (!pane) return;
    const stop = new AbortController();
    const options = { signal: stop.signal, capture: true, passive: true };
    const pointOf = ({ clientX, clientY }: MouseEvent) => {
      const { x, y } = pane.getBoundingClientRect();
      return { x: clientX - x, y: clientY - y };
    };
    let pressed: Point | undefined;
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      listener: (event: HTMLElementEventMap[Name]) => void,
    ) => pane.addEventListener(name, listener, options);
    on("pointermove", (event) => setPointer(event.buttons ? undefined : pointOf(event)));
    on("pointerleave", () => setPointer(undefined));
    on("wheel", () => setPointer(undefined));
    on("pointerdown", (event) => {
      pressed = event.button === 0 ? pointOf(event) : undefined;
    });
    on("pointerup", (event) => {
      const { x, y } = pointOf(event);
      if (pressed && Math.hypot(x - pressed.x, y - pressed.y) <= CLICK_SLACK) click(pressed);
      pressed = undefined;
      setPointer(undefined);
    });
    return () => stop.abort();
  }, [canvas]);
  return pointer;
}

const TIP_GAP = 14;

function Tip({ figure, pointer, view }: { figure: Figure; pointer: Point; view: View }) {
  const { face } = figure;
  const { x, y, width, height } = atLeast(onScreen(figure.rect, view), 3);
  // On the side of the pointer that has more room.
  const [isLeft, isAbove] = [pointer.x > view.width / 2, pointer.y > view.height - 90];
  const place = {
    [isLeft ? "right" : "left"]: (isLeft ? view.width - pointer.x : pointer.x) + TIP_GAP,
    [isAbove ? "bottom" : "top"]: (isAbove ? view.height - pointer.y : pointer.y) + TIP_GAP,
  };
  const details = [
    face.caption,
    face.parameters,
    face.amount && face.share?.amount,
    face.share?.label,
  ].filter(Boolean);
  return (
    <>
      <div className="overview-hover" style={{ left: x, top: y, width, height }} />
      <div className="tooltip overview-tip" role="tooltip" style={place}>
        <Glyph emblem={emblemOf(face.node)} small />
        <span>
          <strong>
            {face.title} {repeatsOf(face)}
          </strong>
          <span className="muted">{details.join(" · ")}</span>
        </span>
        {face.status && <Badge status={face.status}>{face.label}</Badge>}
        {face.fault && <FaultBadge fault={face.fault} />}
        {face.within.map(([status, count]) => (
          <Badge key={status} status={status}>
            {count}
          </Badge>
        ))}
      </div>
    </>
  );
}
