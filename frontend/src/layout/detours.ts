/**
 * Finds lines among cards that are no longer in rows: an A* search over the grid of lines that run
 * just outside each card, for a short way with few bends that no other value uses.
 */

import TinyQueue from "tinyqueue";
import { clamp, ensure } from "../collections";
import { boundsOf, grow, overlaps, stretchesOf, withoutMidpoints } from "./geometry";
import type { Point, Rect } from "./types";

/** From a card to the lanes around it. The first is also the straight start and end of a line. */
const LANES = [13, 19] as const;
const KEEP_OFF = 6;
/** Closer than this, two lines read as one. */
const NEAR = 4;
const BEND_COST = 40;
const SHARING_COST = 12;
/** Above 1, it trades the shortest way for a search that heads straight for the goal. */
const HASTE = 1.2;
const HEADINGS = [
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
] as const;
const [DOWN, UP] = [0, 3];

interface Step {
  column: number;
  row: number;
  heading: number;
  cost: number;
  estimate: number;
  previous: Step | null;
}

export class Detours {
  private readonly solids: Rect[];
  private readonly taken: { stretch: Rect; value: string }[] = [];
  private readonly room: Rect;

  constructor(
    private readonly cards: Rect[],
    room: Rect,
  ) {
    this.solids = cards.map((card) => grow(card, KEEP_OFF));
    this.room = grow(room, -KEEP_OFF - 1);
  }

  occupy(points: Point[], value: string): void {
    for (const stretch of stretchesOf(points)) {
      if (stretch.width === 0 || stretch.height === 0) this.taken.push({ stretch, value });
    }
  }

  /** It leaves `start` downwards and comes to `end` from above. */
  route(start: Point, end: Point, value: string): Point[] {
    const { y: top, height } = this.room;
    const from = { x: start.x, y: clamp(start.y + LANES[0], top, top + height) };
    const to = { x: end.x, y: clamp(end.y - LANES[0], top, top + height) };
    // At the frame's own gates, a card may be too close for a whole straight end.
    if (!this.isFree(from)) from.y = top;
    if (!this.isFree(to)) to.y = top + height;
    const way = this.search(from, to, value);
    const points = withoutMidpoints([start, ...way, end]);
    this.occupy(points, value);
    return points;
  }

  private isFree(point: Point): boolean {
    return !this.solids.some((solid) => overlaps(boundsOf([point]), solid));
  }

  private gridLines(axis: "x" | "y", extent: "width" | "height", ends: Point[]): number[] {
    const [low, high] = [this.room[axis], this.room[axis] + this.room[extent]];
    const lanes = this.cards.flatMap((card) =>
      LANES.flatMap((lane) => [card[axis] - lane, card[axis] + card[extent] + lane]),
    );
    const inside = [low, high, ...lanes].filter((at) => low <= at && at <= high);
    return [...new Set([...inside, ...ends.map((end) => end[axis])])].sort((a, b) => a - b);
  }

  private search(from: Point, to: Point, value: string): Point[] {
    const xs = this.gridLines("x", "width", [from, to]);
    const ys = this.gridLines("y", "height", [from, to]);
    const foreign = this.taken.filter((each) => each.value !== value).map((each) => each.stretch);
    // What can be met between one row of the grid and the next, looked up once.
    const bands = new Map<number, { solids: Rect[]; lines: Rect[] }>();
    const bandAt = (row: number) =>
      ensure(bands, row, () => {
        const [y = 0, next = y] = [ys[row], ys[row + 1]];
        const band = grow({ ...this.room, y, height: next - y }, NEAR);
        const meets = (rect: Rect) => overlaps(rect, band);
        return { solids: this.solids.filter(meets), lines: foreign.filter(meets) };
      });

    const [column, row] = [xs.indexOf(from.x), ys.indexOf(from.y)];
    const waiting = new TinyQueue<Step>(
      [{ column, row, heading: DOWN, cost: 0, estimate: 0, previous: null }],
      (one, other) => one.estimate - other.estimate,
    );
    const pointOf = (step: Step) => ({ x: xs[step.column] ?? 0, y: ys[step.row] ?? 0 });
    const settled = new Set<number>();
    for (let step = waiting.pop(); step; step = waiting.pop()) {
      const key = (step.row * xs.length + step.column) * HEADINGS.length + step.heading;
      if (settled.has(key)) continue;
      settled.add(key);
      const here = pointOf(step);
      if (here.x === to.x && here.y === to.y && step.heading !== UP) {
        const way: Point[] = [];
        for (let back: Step | null = step; back; back = back.previous) way.unshift(pointOf(back));
        return way;
      }
      for (const [heading, [across, down]] of HEADINGS.entries()) {
        const [column, row] = [step.column + across, step.row + down];
        const [x, y] = [xs[column], ys[row]];
        if (x === undefined || y === undefined || heading + step.heading === DOWN + UP) continue;
        const stretch = boundsOf([here, { x, y }]);
        const { solids, lines } = bandAt(Math.min(row, step.row));
        if (solids.some((solid) => overlaps(stretch, solid))) continue;
        const isShared = lines.some((line) => runsAlong(stretch, line));
        const cost =
          step.cost +
          (stretch.width + stretch.height) * (isShared ? SHARING_COST : 1) +
          (heading === step.heading ? 0 : BEND_COST);
        const estimate = cost + HASTE * (Math.abs(x - to.x) + Math.abs(y - to.y));
        waiting.push({ column, row, heading, cost, estimate, previous: step });
      }
    }
    // Cards keep a lane between them, so this is only for a line that must turn on the spot.
    return [from, to];
  }
}

function runsAlong(one: Rect, other: Rect): boolean {
  const isUpright = one.width === 0;
  if (isUpright !== (other.width === 0)) return false;
  // Lengthwise too: two lines that meet end to end read as one.
  return overlaps(grow(one, NEAR), other);
}
