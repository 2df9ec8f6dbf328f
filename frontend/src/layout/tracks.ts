/**
 * Gives the lines that move sideways in one gap their horizontal tracks.
 *
 *        a          b
 *        │     ╭────╯     track 0
 *        ├─────┼────╮     track 1: the uses of one value share a bus
 *        ▼     ▼    ▼
 */

import { groupBy, minBy } from "../collections";
import { endX, type Segment, startX } from "./layers";

/** Closer than this, two lines read as one. */
const CLEARANCE = 6;
/** In crossings. Two values that run along the same line cannot be told apart. */
const OVERLAP_COST = 1000;

interface Bus {
  segments: Segment[];
  start: number;
  ends: number[];
  left: number;
  right: number;
}

/** The track of each segment, from the top. Null if some lines would have to overlap. */
export function assignTracks(gap: Segment[]): Map<Segment, number> | null {
  const turning = gap.filter((segment) => startX(segment) !== endX(segment));
  const groups = groupBy(turning, (segment) => `${startX(segment)}:${segment.sides}`);
  const waiting = new Set(
    [...groups.values()].map((segments): Bus => {
      const start = Math.min(...segments.map(startX));
      const ends = segments.map(endX);
      return {
        segments,
        start,
        ends,
        left: Math.min(start, ...ends),
        right: Math.max(start, ...ends),
      };
    }),
  );
  const sum = (costOf: (other: Bus) => number) =>
    [...waiting].reduce((total, other) => total + costOf(other), 0);
  const regret = (bus: Bus) => sum((other) => Math.max(cost(bus, other) - cost(other, bus), 0));

  const placed = new Map<Bus, number>();
  for (let bus = minBy(waiting, regret); bus; bus = minBy(waiting, regret)) {
    waiting.delete(bus);
    let track = 0;
    for (const [above, taken] of placed) {
      if (cost(above, bus) >= OVERLAP_COST) return null;
      if (touch(above, bus)) track = Math.max(track, taken + 1);
    }
    placed.set(bus, track);
  }
  return new Map(
    [...placed].flatMap(([bus, track]) => bus.segments.map((segment) => [segment, track] as const)),
  );
}

/** Two buses that only part from one point, to the left and to the right, can be level. */
function touch(one: Bus, other: Bus): boolean {
  const shared = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  return one.start === other.start ? shared > 0 : shared > -2 * CLEARANCE;
}

/** What it costs to put one bus above another: the lines that then cross or overlap. */
function cost(upper: Bus, lower: Bus): number {
  const spans = (bus: Bus, x: number) => bus.left < x && x < bus.right;
  const overlaps =
    upper.start !== lower.start && upper.ends.some((x) => Math.abs(x - lower.start) < CLEARANCE);
  return (
    upper.ends.filter((x) => spans(lower, x)).length +
    Number(spans(upper, lower.start)) +
    (overlaps ? OVERLAP_COST : 0)
  );
}
