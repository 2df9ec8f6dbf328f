import type { Point } from "./types";

const CORNER = 12;

/** SVG path data for a wire. `Path2D` reads it too. */
export function wirePath(points: Point[]): string {
  return points
    .map((point, index) => {
      const { x, y } = point;
      const [previous, next] = [points[index - 1], points[index + 1]];
      if (!previous) return `M${x} ${y}`;
      if (previous.x !== x && previous.y !== y) {
        const middle = (previous.y + y) / 2;
        return `C${previous.x} ${middle} ${x} ${middle} ${x} ${y}`;
      }
      if (!next || (previous.y !== y && next.y !== y)) return `L${x} ${y}`;
      const radius = Math.min(CORNER, room(point, previous), room(point, next));
      const towards = (other: Point) =>
        `${x + Math.sign(other.x - x) * radius} ${y + Math.sign(other.y - y) * radius}`;
      return `L${towards(previous)}Q${x} ${y} ${towards(next)}`;
    })
    .join("");
}

/** A horizontal stretch has a corner at both ends, and each gets half of it. */
function room(corner: Point, other: Point): number {
  return Math.abs(other.x - corner.x) / 2 + Math.abs(other.y - corner.y);
}

/** Every wire arrives from above. */
export function arrowheadPath({ x, y }: Point): string {
  return `M${x - 3.5} ${y - 7}h7L${x} ${y - 0.5}z`;
}
