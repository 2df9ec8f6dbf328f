/**
 * Chooses the x of every stop so that as many lines as possible are vertical.
 *
 * dagre's own placement knows nothing of gates, and centres a card between its neighbours, which
 * bends the main path at every residual. Here stops are welded into rigid columns instead, the
 * most important line first, wherever the order of the rows leaves room.
 */

import { clamp, groupBy, minBy, need } from "../collections";
import { endX, type Layers, type Segment, type Stop, startX } from "./layers";

const CARD_GAP = 28;
const LANE_GAP = 16;
const SETTLING_PASSES = 12;
const TOLERANCE = 0.01;

type Column = Stop[];

export function straighten(layers: Layers): void {
  const placement = new Placement(layers.rows);
  for (const segment of byImportance(layers.segments)) placement.weld(segment);
  placement.settle(layers.segments);
  leaveBelowAnEntry(layers);
}

/** A chain of frames that each let their value out a little to the side would be a staircase. */
function leaveBelowAnEntry({ rows, entries, exits: [exit] }: Layers): void {
  if (!exit || rows.at(-1)?.length !== 1) return;
  exit.x = minBy(entries, ({ x }) => Math.abs(x - exit.x))?.x ?? exit.x;
}

function distance(left: Stop, right: Stop): number {
  const gap = left.member === null && right.member === null ? LANE_GAP : CARD_GAP;
  return (left.width + right.width) / 2 + gap;
}

function slant(segment: Segment): number {
  return endX(segment) - startX(segment);
}

/** Lanes first, then the lines along the path with the most cards: the model's spine. */
function byImportance(segments: Segment[]): Segment[] {
  const downwards = segments.toSorted((one, other) => one.upper.rank - other.upper.rank);
  const weight = (stop: Stop) => (stop.member === null ? 0 : 1);
  // Where paths tie, the one that comes from the top of the frame is the spine.
  const origin = (stop: Stop) => weight(stop) + 1 / (2 + stop.rank);
  const above = new Map<Stop, number>();
  const below = new Map<Stop, number>();
  const cardsAbove = (stop: Stop) => above.get(stop) ?? origin(stop);
  const cardsBelow = (stop: Stop) => below.get(stop) ?? weight(stop);
  for (const { upper, lower } of downwards) {
    above.set(lower, Math.max(above.get(lower) ?? 0, cardsAbove(upper) + weight(lower)));
  }
  for (const { upper, lower } of downwards.toReversed()) {
    below.set(upper, Math.max(cardsBelow(upper), cardsBelow(lower) + weight(upper)));
  }
  const isLane = ({ upper, lower }: Segment) =>
    Number(upper.member === null && lower.member === null && upper.rank > 0);
  const length = ({ upper, lower }: Segment) =>
    Math.round((cardsAbove(upper) + cardsBelow(lower)) * 1000);
  const longest = segments.reduce((most, segment) => Math.max(most, length(segment)), 0);
  const isSpine = (segment: Segment) => Number(length(segment) === longest);
  // Of equal branches, such as q, k and v, the middle one carries the spine.
  const aside = new Set<Segment>();
  for (const [shared, free] of [
    ["upper", "lower"],
    ["lower", "upper"],
  ] as const) {
    for (const fan of groupBy(segments.filter(isSpine), (segment) => segment[shared]).values()) {
      fan.sort((one, other) => one[free].x - other[free].x);
      const middle = fan[Math.floor((fan.length - 1) / 2)];
      for (const segment of fan) if (segment !== middle) aside.add(segment);
    }
  }
  return downwards.sort(
    (one, other) =>
      isSpine(other) - isSpine(one) ||
      Number(aside.has(one)) - Number(aside.has(other)) ||
      isLane(other) - isLane(one) ||
      length(other) - length(one),
  );
}

class Placement {
  private readonly columns = new Map<Stop, Column>();
  private readonly leftOf = new Map<Stop, Stop>();
  private readonly rightOf = new Map<Stop, Stop>();

  /** Starts with every row packed to the left. Stops then move right only as far as they must. */
  constructor(rows: Stop[][]) {
    for (const row of rows) {
      let left: Stop | undefined;
      for (const stop of row) {
        stop.x = left ? left.x + distance(left, stop) : 0;
        this.columns.set(stop, [stop]);
        if (left) {
          this.leftOf.set(stop, left);
          this.rightOf.set(left, stop);
        }
        left = stop;
      }
    }
  }

  weld(segment: Segment): void {
    const upper = need(this.columns, segment.upper);
    const lower = need(this.columns, segment.lower);
    if (upper === lower) return;
    const offset = slant(segment);
    const [moving, fixed] = offset > 0 ? [upper, lower] : [lower, upper];
    if (!this.push(moving, Math.abs(offset), fixed)) return;
    const [small, large] = upper.length < lower.length ? [upper, lower] : [lower, upper];
    for (const stop of small) {
      large.push(stop);
      this.columns.set(stop, large);
    }
  }

  /** Moves a column right with all that is in its way, unless that would move `fixed` too. */
  private push(start: Column, amount: number, fixed: Column): boolean {
    const pending = new Map([[start, amount]]);
    const shifts = new Map<Column, number>();
    // Largest first, since a push only ever passes on less than it got.
    for (let next = [...pending][0]; next; next = minBy(pending, ([, shift]) => -shift)) {
      const [column, shift] = next;
      if (column === fixed) return false;
      pending.delete(column);
      shifts.set(column, shift);
      for (const stop of column) {
        const right = this.rightOf.get(stop);
        if (!right) continue;
        const blocked = need(this.columns, right);
        const overlap = stop.x + shift + distance(stop, right) - right.x;
        if (!shifts.has(blocked) && overlap > (pending.get(blocked) ?? TOLERANCE)) {
          pending.set(blocked, overlap);
        }
      }
    }
    for (const [column, shift] of shifts) for (const stop of column) stop.x += shift;
    return true;
  }

  /** Lets each column slide, in the room that it has, towards what it is connected to. */
  settle(segments: Segment[]): void {
    const pulls = groupBy(
      segments
        .filter(({ upper, lower }) => this.columns.get(upper) !== this.columns.get(lower))
        .flatMap((segment) => [
          { segment, stop: segment.upper, direction: 1 },
          { segment, stop: segment.lower, direction: -1 },
        ]),
      ({ stop }) => need(this.columns, stop),
    );
    for (let pass = 0; pass < SETTLING_PASSES; pass++) {
      for (const [column, lines] of pulls) {
        const total = lines.reduce((sum, line) => sum + line.direction * slant(line.segment), 0);
        const shift = clamp(total / lines.length, -this.room(column, -1), this.room(column, 1));
        for (const stop of column) stop.x += shift;
      }
    }
  }

  private room(column: Column, direction: 1 | -1): number {
    let room = Number.POSITIVE_INFINITY;
    for (const stop of column) {
      const neighbour = (direction > 0 ? this.rightOf : this.leftOf).get(stop);
      if (!neighbour || this.columns.get(neighbour) === column) continue;
      room = Math.min(room, Math.abs(neighbour.x - stop.x) - distance(stop, neighbour));
    }
    return Math.max(room, 0);
  }
}
