/**
 * Cuts each connection into one leg for every frame that it passes through.
 *
 *     a ── exit gate ──┐            three legs: inside `left`, inside their
 *       (in `left`)    └── entry gate ── b      common parent, inside `right`
 *
 * Gates belong to values, so a tensor enters a frame once however often it is used there.
 */

import { ensure, groupBy, need } from "../collections";
import type { End, Leg } from "./flow";
import type { Box, Connection, Problem } from "./types";

export interface Interior {
  members: Box[];
  legs: Leg[];
  /** For each leg, the connections that run along it. */
  connections: number[][];
}

/** The inside of every open frame, by the frame's id. */
export function cutIntoLegs({ boxes, connections }: Problem): Map<string, Interior> {
  const siblings = groupBy(boxes, (box) => box.parent);
  const places = new Map<string, number>();
  for (const group of siblings.values()) {
    for (const [index, box] of group.entries()) places.set(box.id, index);
  }
  const lineages = new Map<string | null, string[]>([[null, []]]);
  for (const box of boxes) lineages.set(box.id, [...need(lineages, box.parent), box.id]);

  const frames = new Map(
    boxes.filter((box) => box.open).map((box) => [box.id, new Frame(siblings.get(box.id) ?? [])]),
  );

  connections.forEach((connection, index) => {
    const { source, target, outlet = null } = connection;
    const up = need(lineages, source);
    const down = need(lineages, target);
    let depth = 0;
    while (depth < up.length - 1 && up[depth] === down[depth]) depth++;
    const parent = up[depth - 1];
    // A line between a frame and its own contents has nowhere to run.
    if (
      parent === undefined ||
      (source !== target && (up.includes(target) || down.includes(source)))
    )
      return;

    /** Walks out from one end to the common parent, leaving a leg in each frame on the way. */
    function climb(lineage: string[], id: string, side: "entries" | "exits"): End {
      let inner: End = { member: need(places, id), gate: side === "exits" ? outlet : null };
      for (const frameId of lineage.slice(depth, -1).reverse()) {
        const frame = need(frames, frameId);
        const gate = ensure(frame[side], `${outlet} ${source}`, () => frame[side].size);
        const outer: End = { member: null, gate };
        if (side === "exits") frame.add(inner, outer, connection, index);
        else frame.add(outer, inner, connection, index);
        inner = { member: need(places, frameId), gate };
      }
      return inner;
    }

    need(frames, parent).add(
      climb(up, source, "exits"),
      climb(down, target, "entries"),
      connection,
      index,
    );
  });
  return frames;
}

class Frame implements Interior {
  readonly legs: Leg[] = [];
  readonly connections: number[][] = [];
  readonly entries = new Map<string, number>();
  readonly exits = new Map<string, number>();
  private readonly known = new Map<string, { leg: Leg; along: number[] }>();

  constructor(readonly members: Box[]) {}

  add(from: End, to: End, connection: Connection, index: number): void {
    const port = to.gate === null ? connection.port : 0;
    const { leg, along } = ensure(this.known, JSON.stringify([from, to, port]), () => {
      const made = { leg: { from, to, port, sides: 0 }, along: [] };
      this.legs.push(made.leg);
      this.connections.push(made.along);
      return made;
    });
    leg.sides |= connection.sides;
    along.push(index);
  }
}
