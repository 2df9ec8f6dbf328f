/** Puts the vertices of a graph in rows, so that edges point down. */

import { groupBy } from "../collections";

export interface Arc {
  from: number;
  to: number;
}

/** Finds the arcs that close a cycle. Both revisions together have one if layers swap places. */
export function findBackArcs<Edge extends Arc>(count: number, arcs: Edge[]): Set<Edge> {
  const outgoing = groupBy(arcs, (arc) => arc.from);
  const state = new Array<"open" | "done" | undefined>(count);
  const back = new Set<Edge>();
  for (let start = 0; start < count; start++) {
    if (state[start]) continue;
    // An explicit stack: an unrolled model is one very long path.
    const stack = [{ vertex: start, next: 0 }];
    state[start] = "open";
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const arc = outgoing.get(top.vertex)?.[top.next++];
      if (!arc) {
        state[top.vertex] = "done";
        stack.pop();
      } else if (state[arc.to] === "open") {
        back.add(arc);
      } else if (!state[arc.to]) {
        state[arc.to] = "open";
        stack.push({ vertex: arc.to, next: 0 });
      }
    }
  }
  return back;
}

/**
 * The row of each vertex of an acyclic graph, from 0.
 *
 * What derives from an anchored vertex sits right below its last operand. The rest sinks to its
 * first use, which keeps a parameter next to the operation that reads it.
 */
export function assignRanks(count: number, arcs: Arc[], anchored: ReadonlySet<number>): number[] {
  const outgoing = groupBy(arcs, (arc) => arc.from);
  const incoming = groupBy(arcs, (arc) => arc.to);
  const ranks = new Array<number>(count).fill(0);
  const rankOf = (vertex: number) => ranks[vertex] ?? 0;
  const waiting = ranks.map((_, vertex) => incoming.get(vertex)?.length ?? 0);
  const order = ranks.map((_, vertex) => vertex).filter((vertex) => !waiting[vertex]);
  for (const vertex of order) {
    for (const { to } of outgoing.get(vertex) ?? []) {
      ranks[to] = Math.max(rankOf(to), rankOf(vertex) + 1);
      waiting[to] = (waiting[to] ?? 0) - 1;
      if (!waiting[to]) order.push(to);
    }
  }

  const pinned = new Set(anchored);
  for (const vertex of order) {
    if (incoming.get(vertex)?.some((arc) => pinned.has(arc.from))) pinned.add(vertex);
  }
  for (const vertex of order.toReversed()) {
    const uses = outgoing.get(vertex);
    if (!uses || pinned.has(vertex)) continue;
    ranks[vertex] = Math.min(...uses.map((arc) => rankOf(arc.to))) - 1;
  }
  return ranks;
}
