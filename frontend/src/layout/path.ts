import type { Point } from "./types";

/** SVG path data for a wire. `Path2D` reads it too. */
export function wirePath(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const previous = points[index - 1];
      if (!previous) return `M${x} ${y}`;
      if (previous.x === x) return `V${y}`;
      // A wide swing bends harder, so that it still leaves and arrives upright.
      const drop = y - previous.y;
      const bend = drop * Math.min(0.5 + Math.abs(x - previous.x) / 400, 0.95);
      return `C${previous.x} ${previous.y + bend} ${x} ${y - bend} ${x} ${y}`;
    })
    .join("");
}

/** Every wire arrives from above. */
export function arrowheadPath({ x, y }: Point): string {
  return `M${x - 3.5} ${y - 7}h7L${x} ${y - 0.5}z`;
}
