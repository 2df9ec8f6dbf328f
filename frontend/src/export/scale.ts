import type { Size } from "../layout/types";

/** Sharp on a dense screen and in print. */
const BEST = 2;
/** Below this, the small print is under six pixels high. */
const LEAST = 0.55;
/** What desktop browsers allow a canvas. */
const LONGEST_SIDE = 32_000;
const LARGEST_AREA = 80_000_000;

/** Pixels of a PNG for each unit of the picture, or null if no PNG of it could be read. */
export function pngScale({ width, height }: Size): number | null {
  const scale = Math.min(
    BEST,
    LONGEST_SIDE / Math.max(width, height),
    Math.sqrt(LARGEST_AREA / (width * height)),
  );
  return scale < LEAST ? null : scale;
}
