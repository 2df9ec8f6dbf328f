import type { Point } from "./types";

const CORNER = 12;
const ARROWHEAD = 7;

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
      // A stretch between two corners gives each a half. The last keeps room for an arrowhead.
      const before = distance(point, previous) / (index === 1 ? 1 : 2);
      const after = distance(point, next);
      const spare = index === points.length - 2 ? Math.max(after - ARROWHEAD, 0) : after / 2;
      const radius = Math.min(CORNER, before, spare);
      const towards = (other: Point) =>
        `${x + Math.sign(other.x - x) * radius} ${y + Math.sign(other.y - y) * radius}`;
      return `L${towards(previous)}Q${x} ${y} ${towards(next)}`;
    })
    .join("");
}

function distance(corner: Point, other: Point): number {
  return Math.abs(other.x - corner.x) + Math.abs(other.y - corner.y);
}

/** Every wire arrives from above. */
export function arrowheadPath({ x, y }: Point): string {
  return `M${x - 3.5} ${y - ARROWHEAD}h7L${x} ${y - 0.5}z`;
}
