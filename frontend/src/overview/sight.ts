/** What a viewport sees of a picture. */

import type { Figure, Line, Picture } from "../diagram/picture";
import type { Viewport } from "../graph/camera";
import { boundsOf, grow, overlaps } from "../layout/geometry";
import type { Point, Rect, Size } from "../layout/types";

export interface View extends Viewport, Size {}

export function seenBy({ x, y, zoom, width, height }: View): Rect {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function onScreen(rect: Rect, { x, y, zoom }: Viewport): Rect {
  return {
    x: rect.x * zoom + x,
    y: rect.y * zoom + y,
    width: rect.width * zoom,
    height: rect.height * zoom,
  };
}

/** Grown about its middle, where it is smaller. */
export function atLeast(rect: Rect, side: number): Rect {
  const [width, height] = [Math.max(rect.width, side), Math.max(rect.height, side)];
  const [x, y] = [rect.x - (width - rect.width) / 2, rect.y - (height - rect.height) / 2];
  return { x, y, width, height };
}

const extents = new WeakMap<Point[], Rect>();

function extentOf({ points }: Line): Rect {
  let extent = extents.get(points);
  if (!extent) {
    extent = boundsOf(points);
    extents.set(points, extent);
  }
  return extent;
}

export function within(picture: Picture, area: Rect): { figures: Figure[]; lines: Line[] } {
  return {
    figures: picture.figures.filter(({ rect }) => overlaps(rect, area)),
    lines: picture.lines.filter((line) => overlaps(extentOf(line), area)),
  };
}

/** A card that is a pixel high can be pointed at from this many pixels away. */
const REACH = 4;

/** The card at or next to a point of the screen, else the innermost frame there. */
export function figureAt(picture: Picture, point: Point, view: Viewport): Figure | undefined {
  const [x, y] = [(point.x - view.x) / view.zoom, (point.y - view.y) / view.zoom];
  const near = grow({ x, y, width: 0, height: 0 }, REACH / view.zoom);
  const distance = ({ rect }: Figure) =>
    Math.hypot(
      Math.max(rect.x - x, 0, x - rect.x - rect.width),
      Math.max(rect.y - y, 0, y - rect.y - rect.height),
    );
  const figures = picture.figures.filter(({ rect }) => overlaps(rect, near));
  const cards = figures.filter(({ box }) => !box.open);
  // A change is drawn larger than it is, and above its neighbours.
  const isCovering = ({ outline, rect }: Figure) => outline && rect.height * view.zoom < REACH;
  const covering = cards.filter(isCovering);
  const [card] = (covering.length > 0 ? covering : cards).sort(
    (one, other) => distance(one) - distance(other),
  );
  const frame = figures.findLast((figure) => figure.box.open && distance(figure) === 0);
  const isOnHeader = frame && y < frame.rect.y + frame.box.height;
  if (card && (distance(card) === 0 || isCovering(card) || !isOnHeader)) return card;
  // The model's own frame is the ground: only its header stands for it.
  return frame?.depth === 0 && !isOnHeader ? undefined : frame;
}
