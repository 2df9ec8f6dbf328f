/** Lays out every open frame on its own, innermost first, then places them in one another. */

import { need } from "../collections";
import type { Member } from "./flow";
import { type Arranged, arrange, type FlowCache } from "./frame";
import { shift } from "./geometry";
import { cutIntoLegs } from "./legs";
import { rearrange } from "./moves";
import { outletPlaces } from "./ports";
import type { Box, Layout, Problem } from "./types";

export type { FlowCache };

export function layOut(problem: Problem, cache: FlowCache = new Map()): Layout {
  const layout: Layout = {
    rects: new Map(),
    wires: [],
    shelves: [],
    spines: new Map(),
    moved: new Map(),
  };
  const interiors = cutIntoLegs(problem);
  const arranged = new Map<string, Arranged>();
  function memberOf(box: Box): Member {
    const { width, height, entries, exits } = arranged.get(box.id) ?? {
      ...box,
      entries: [],
      exits: outletPlaces(box.width, box.outlets ?? 0),
    };
    return { width, height, entries, exits };
  }

  for (const box of problem.boxes.toReversed()) {
    if (!box.open) continue;
    const interior = need(interiors, box.id);
    const tidy = arrange(box, interior, memberOf, cache);
    const moves = [...(problem.moves ?? [])].filter(([id]) => tidy.rects.has(id));
    if (moves.length === 0) {
      arranged.set(box.id, tidy);
      continue;
    }
    const { frame, moved } = rearrange(tidy, box.height, interior, memberOf, moves);
    arranged.set(box.id, frame);
    for (const [id, by] of moved) layout.moved.set(id, by);
  }

  for (const box of problem.boxes) {
    const frame = arranged.get(box.id);
    const corner =
      box.parent === null
        ? { x: 0, y: 0, width: (frame ?? box).width, height: (frame ?? box).height }
        : shift(need(need(arranged, box.parent).rects, box.id), need(layout.rects, box.parent));
    layout.rects.set(box.id, corner);
    if (!frame) continue;
    layout.spines.set(box.id, frame.entries[0] ?? frame.width / 2);
    if (frame.shelf) layout.shelves.push(shift(frame.shelf, corner));
    const { connections } = need(interiors, box.id);
    for (const { points, legs, arrives } of frame.wires) {
      layout.wires.push({
        points: points.map((point) => shift(point, corner)),
        connections: legs.flatMap((leg) => connections[leg] ?? []),
        arrives,
      });
    }
  }
  return layout;
}
