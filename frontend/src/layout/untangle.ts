/** Counts crossings, and removes those that dagre leaves because it moves one row at a time. */

import { groupBy, need } from "../collections";
import type { Layers, Segment, Stop } from "./layers";

/** Orders the stops of each row. Only comparisons within a row mean anything. */
export type Places = Map<Stop, number>;

/** How many pixels of detour it is worth to avoid one crossing. */
const CROSSING_COST = 600;
/** Untangling takes the cube of the number of lines between two rows. */
const MOST_LINES = 200;

export function countCrossings(gaps: Iterable<Segment[]>, places: Places): number {
  let count = 0;
  for (const gap of gaps) {
    const lines = gap.map((segment) => ({
      segment,
      upper: need(places, segment.upper),
      lower: need(places, segment.lower),
    }));
    for (const one of lines) {
      for (const other of lines) {
        const above =
          one.upper - other.upper || one.segment.upperOffset - other.segment.upperOffset;
        const below =
          one.lower - other.lower || one.segment.lowerOffset - other.segment.lowerOffset;
        if (above < 0 && below > 0) count++;
      }
    }
  }
  return count;
}

export function gapsOf({ segments }: Layers): Map<number, Segment[]> {
  return groupBy(segments, (segment) => segment.upper.rank);
}

/** Tries each unbranched run of stops, whole, further left and right, and keeps what helps. */
export function untangle(layers: Layers): void {
  const gaps = gapsOf(layers);
  if ([...gaps.values()].some(({ length }) => length > MOST_LINES)) return;
  const places: Places = new Map();
  const number = (row: Stop[]) => {
    for (const [index, stop] of row.entries()) places.set(stop, index);
  };
  layers.rows.forEach(number);

  // Short runs first: of two that cross, the shorter is the one to make the detour.
  for (const run of findRuns(layers).sort((one, other) => one.length - other.length)) {
    const ranks = run.map((stop) => stop.rank);
    const touched = [Math.min(...ranks) - 1, ...ranks].map((rank) => gaps.get(rank) ?? []);
    const isLane = run.every((stop) => stop.member === null);
    const cost = () =>
      countCrossings(touched, places) * CROSSING_COST + (isLane ? detour(run, layers, places) : 0);
    let lowest = cost();
    if (lowest === 0) continue;
    const start = run.map((stop) => need(places, stop));
    const moveBy = (shift: number) => {
      for (const [index, stop] of run.entries()) places.set(stop, (start[index] ?? 0) + shift);
    };
    let best = 0;
    // Past one neighbour, past two, and past all.
    for (const shift of [1.5, -1.5, 2.5, -2.5, places.size, -places.size]) {
      moveBy(shift);
      const trial = cost();
      if (trial < lowest) [best, lowest] = [shift, trial];
    }
    moveBy(best);
    for (const rank of ranks) {
      number(
        layers.rows[rank]?.sort((left, right) => need(places, left) - need(places, right)) ?? [],
      );
    }
  }
}

/** How far a lane swings out to pass an open frame, whose own line may be far from its middle. */
function detour(lane: Stop[], { rows }: Layers, places: Places): number {
  let widest = 0;
  for (const stop of lane) {
    for (const frame of rows[stop.rank] ?? []) {
      if (frame.lean === 0) continue;
      const side = Math.sign(need(places, stop) - need(places, frame));
      widest = Math.max(widest, frame.width / 2 - side * frame.lean);
    }
  }
  return widest;
}

function findRuns({ rows, segments }: Layers): Stop[][] {
  const incoming = groupBy(segments, (segment) => segment.lower);
  const outgoing = groupBy(segments, (segment) => segment.upper);
  const runs = new Map<Stop, Stop[]>();
  for (const stop of rows.flat()) {
    const [first, second] = incoming.get(stop) ?? [];
    const above = second ? undefined : first?.upper;
    // A lane is one line however often it branches.
    const continues =
      above &&
      (outgoing.get(above)?.length === 1 || (above.member === null && stop.member === null));
    const run = continues && need(runs, above).at(-1) === above ? need(runs, above) : [];
    run.push(stop);
    runs.set(stop, run);
  }
  return [...new Set(runs.values())];
}
