import type { Point, Rect } from "./types";

export function shift<Shape extends Point>(point: Shape, by: Point): Shape {
  return { ...point, x: point.x + by.x, y: point.y + by.y };
}

/** Rectangles that only touch do not overlap. */
export function overlaps(one: Rect, other: Rect): boolean {
  return (
    one.x < other.x + other.width &&
    other.x < one.x + one.width &&
    one.y < other.y + other.height &&
    other.y < one.y + one.height
  );
}

export function grow({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function boundsOf(points: Point[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function union(...rects: Rect[]): Rect {
  return boundsOf(rects.flatMap((rect) => [rect, shift(rect, { x: rect.width, y: rect.height })]));
}

/** The rectangle that each stretch of a line spans. A curve stays inside its own. */
export function stretchesOf(points: Point[]): Rect[] {
  return points.slice(1).map((point, index) => boundsOf([points[index] ?? point, point]));
}

/** Drops the points that lie on a straight stretch. */
export function withoutMidpoints(points: Point[]): Point[] {
  const distinct = points.filter(
    ({ x, y }, index) => points[index - 1]?.x !== x || points[index - 1]?.y !== y,
  );
  return distinct.filter((point, index) =>
    (["x", "y"] as const).every(
      (axis) =>
        distinct[index - 1]?.[axis] !== point[axis] || distinct[index + 1]?.[axis] !== point[axis],
    ),
  );
}
