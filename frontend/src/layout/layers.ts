/**
 * Turns a flow into rows of stops, joined only from one row to the next.
 *
 * A value that skips a row gets a lane there: a stop with no size, so that no card can take its
 * place. All uses of a value share its lanes and branch off just above their targets, so a mask
 * that every block reads costs one line, not one for each block.
 */

import { ensure } from "../collections";
import type { End, Flow } from "./flow";
import { type Arc, assignRanks, findBackArcs } from "./ranks";

export interface Stop {
  /** Null for a lane. */
  member: number | null;
  rank: number;
  width: number;
  height: number;
  /** How far right of its middle an open frame takes its first value. */
  lean: number;
  /** Of its centre. */
  x: number;
}

export interface Segment {
  upper: Stop;
  lower: Stop;
  /** Where it meets each stop, from that stop's centre. */
  upperOffset: number;
  lowerOffset: number;
  /** The port of the card that it ends at, or null if it goes on. */
  port: number | null;
  legs: number[];
  sides: number;
}

export const startX = (segment: Segment) => segment.upper.x + segment.upperOffset;
export const endX = (segment: Segment) => segment.lower.x + segment.lowerOffset;

export interface Layers {
  rows: Stop[][];
  segments: Segment[];
  /** The lanes at which values enter and leave the frame, by gate. */
  entries: Stop[];
  exits: Stop[];
}

export function buildLayers(flow: Flow): Layers {
  const { ranks, back, last } = rankMembers(flow);
  const layers: Layers = { rows: [], segments: [], entries: [], exits: [] };
  const stops = new Map<string, Stop>();
  const segments = new Map<string, Segment>();

  function stop(name: string, rank: number, member: number | null = null): Stop {
    return ensure(stops, `${name}@${rank}`, () => {
      const size = member === null ? undefined : flow.members[member];
      const { width = 0, height = 0, entries: [gate = width / 2] = [] } = size ?? {};
      return { member, rank, width, height, lean: gate - width / 2, x: 0 };
    });
  }

  function attach(end: End, side: "entries" | "exits"): [Stop, number] {
    if (end.member === null) {
      const gate = stop(`${side}${end.gate}`, side === "entries" ? 0 : last);
      layers[side][end.gate ?? 0] = gate;
      return [gate, 0];
    }
    const box = stop(`member${end.member}`, ranks[end.member] ?? 0, end.member);
    // A line that starts here leaves by one of the member's exits, and the other way round.
    const gates = flow.members[end.member]?.[side === "entries" ? "exits" : "entries"];
    const gate = end.gate === null ? undefined : gates?.[end.gate];
    return [box, gate === undefined ? 0 : gate - box.width / 2];
  }

  flow.legs.forEach((leg, index) => {
    const [source, sourceOffset] = attach(leg.from, "entries");
    const [target, targetOffset] = attach(leg.to, "exits");
    const port = leg.to.member !== null && leg.to.gate === null ? leg.port : null;
    const value = `${leg.from.member}.${leg.from.gate}`;
    const name = back.has(index) ? `back${index}` : value;

    function join(upper: Stop, lower: Stop) {
      const ends = lower === target ? `${leg.to.member}.${leg.to.gate}.${port}` : "lane";
      const starts = upper === source ? "source" : "lane";
      const segment = ensure(segments, `${name}@${upper.rank}:${starts}:${ends}`, () => ({
        upper,
        lower,
        upperOffset: upper === source ? sourceOffset : 0,
        lowerOffset: lower === target ? targetOffset : 0,
        port: lower === target ? port : null,
        legs: [],
        sides: 0,
      }));
      segment.legs.push(index);
      segment.sides |= leg.sides;
    }

    function run(from: Stop, to: Stop) {
      let upper = from;
      for (let rank = from.rank + 1; rank < to.rank; rank++) {
        const lane = stop(name, rank);
        join(upper, lane);
        upper = lane;
      }
      join(upper, to);
    }

    if (back.has(index)) {
      // It turns below its source, climbs past both ends, and turns again above its target.
      const above = stop(name, target.rank - 1);
      const below = stop(name, source.rank + 1);
      join(source, below);
      run(above, below);
      join(above, target);
    } else {
      run(source, target);
    }
  });

  layers.rows = Array.from({ length: last + 1 }, () => []);
  for (const each of stops.values()) layers.rows[each.rank]?.push(each);
  layers.segments = [...segments.values()];
  return layers;
}

/** Row 0 and the last row hold no member: they are for gates, and for lines that turn. */
function rankMembers(flow: Flow) {
  const count = flow.members.length;
  const arcs: (Arc & { leg: number })[] = [];
  const anchored = new Set<number>();
  flow.legs.forEach(({ from, to }, leg) => {
    if (to.member === null) return;
    if (from.member === null) anchored.add(to.member);
    else arcs.push({ from: from.member, to: to.member, leg });
  });
  const backArcs = findBackArcs(count, arcs);
  const forward = arcs.filter((arc) => !backArcs.has(arc));
  // The root has no gates. Its flow starts at its first member, the first input.
  if (anchored.size === 0 && forward.length > 0) {
    anchored.add(Math.min(...forward.map((arc) => arc.from)));
  }
  const ranks = assignRanks(count, forward, anchored).map((rank) => rank + 1);
  const back = new Set([...backArcs].map((arc) => arc.leg));
  return { ranks, back, last: Math.max(0, ...ranks) + 1 };
}
