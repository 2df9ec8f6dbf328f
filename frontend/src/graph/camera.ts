/** Where to look. Pure geometry: a viewport maps graph point p to `p * zoom + (x, y)`. */

import { clamp } from "../collections";
import { union } from "../layout/geometry";
import type { Point, Rect, Size } from "../layout/types";

export interface Viewport extends Point {
  zoom: number;
}

/** A tile, those to show with it, the frame that holds it, and the whole graph. */
export interface Subject {
  target: Rect;
  /** In order of importance. */
  company?: Rect[][];
  frame: Rect;
  bounds: Rect;
}

/** Fits a few hundred blocks, all unfolded and open. */
export const MIN_ZOOM = 0.0005;
/** Below this, the small print of a card is hard to read. */
const READABLE_ZOOM = 0.8;
/** Keeps the graph clear of the controls that float above and below it. */
const MARGIN = { x: 24, y: 56 };
/** An edge of the graph that would be cut off by less than this is shown. */
const NEARLY = 80;

function zoomToFit(bounds: Rect, screen: Size): Point {
  return {
    x: (screen.width - 2 * MARGIN.x) / bounds.width,
    y: (screen.height - 2 * MARGIN.y) / bounds.height,
  };
}

/** Centres the target, but shows no empty space on one side while the other is cut off. */
function lookAt(target: Rect, bounds: Rect, screen: Size, zoom: number): Viewport {
  const along = (start: "x" | "y", extent: "width" | "height") => {
    const centred = (rect: Rect) => screen[extent] / 2 - (rect[start] + rect[extent] / 2) * zoom;
    const first = MARGIN[start] - bounds[start] * zoom;
    const last = screen[extent] - MARGIN[start] - (bounds[start] + bounds[extent]) * zoom;
    if (last >= first) return Math.round(centred(bounds));
    const spare = (screen[extent] - target[extent] * zoom) / 2 - MARGIN[start];
    const isNearStart = first - centred(target) < Math.min(NEARLY, spare);
    return Math.round(isNearStart ? first : clamp(centred(target), last, first));
  };
  return { x: along("x", "width"), y: along("y", "height"), zoom };
}

/** The target with the nearest of its neighbours, as far as the screen holds them all. */
function withNeighbours({ target, company = [] }: Subject, screen: Size, zoom: number): Rect {
  const area = (rect: Rect) => rect.width * rect.height;
  return company
    .flatMap((group) =>
      group.toSorted((one, other) => area(union(target, one)) - area(union(target, other))),
    )
    .reduce((shown, neighbour) => {
      const fit = zoomToFit(union(shown, neighbour), screen);
      return Math.min(fit.x, fit.y) >= zoom ? union(shown, neighbour) : shown;
    }, target);
}

/** Shows the target with as much of its own frame as there is room for. */
function lookAtSubject(subject: Subject, screen: Size, zoom: number): Viewport {
  const { frame, bounds } = subject;
  const { x, y } = lookAt(withNeighbours(subject, screen, zoom), frame, screen, zoom);
  const [width, height] = [screen.width / zoom, screen.height / zoom];
  return lookAt({ x: -x / zoom, y: -y / zoom, width, height }, bounds, screen, zoom);
}

export function viewAll(bounds: Rect, screen: Size): Viewport {
  const fit = zoomToFit(bounds, screen);
  return lookAt(bounds, bounds, screen, clamp(Math.min(fit.x, fit.y), MIN_ZOOM, 1));
}

/** The whole graph if it can be read so, else the target and its surroundings. */
export function firstView(subject: Subject, screen: Size): Viewport {
  const fit = zoomToFit(subject.bounds, screen);
  const zoom = fit.y >= READABLE_ZOOM ? Math.min(fit.x, fit.y) : fit.x;
  return lookAtSubject(subject, screen, clamp(zoom, READABLE_ZOOM, 1));
}

/** Moves only if it must: a target that can already be read with its neighbours stays where it is. */
export function reveal(subject: Subject, screen: Size, current: Viewport): Viewport {
  const target = withNeighbours(subject, screen, current.zoom);
  if (current.zoom < READABLE_ZOOM * 0.75) return firstView(subject, screen);
  const isInside = (start: "x" | "y", extent: "width" | "height") => {
    const from = target[start] * current.zoom + current[start];
    const to = from + target[extent] * current.zoom;
    return from >= MARGIN[start] - 1 && to <= screen[extent] - MARGIN[start] + 1;
  };
  return isInside("x", "width") && isInside("y", "height")
    ? current
    : lookAtSubject(subject, screen, current.zoom);
}

/** Keeps a point still on screen while the layout changes around it. */
export function hold(from: Point, to: Point, current: Viewport): Viewport {
  return {
    x: current.x + (from.x - to.x) * current.zoom,
    y: current.y + (from.y - to.y) * current.zoom,
    zoom: current.zoom,
  };
}

/** Of the screen's height, what a frame that has just opened may claim. */
const OPENED_PART = 0.6;

/** Scrolls just enough to show the start of a frame's inside, and its whole width if that fits. */
export function makeRoom(frame: Rect, screen: Size, { x, y, zoom }: Viewport): Viewport {
  const bottom = frame.y * zoom + Math.min(frame.height * zoom, OPENED_PART * screen.height);
  const least = MARGIN.x - frame.x * zoom;
  const most = screen.width - MARGIN.x - (frame.x + frame.width) * zoom;
  return {
    x: least <= most ? clamp(x, least, most) : x,
    y: Math.min(y, screen.height - MARGIN.y - bottom),
    zoom,
  };
}
