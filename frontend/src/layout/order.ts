/** Orders each row from left to right, with dagre, so that few lines cross. */

import { layout as dagre, Graph, type GraphLabel } from "@dagrejs/dagre";
import { groupBy, need } from "../collections";
import type { Layers, Stop } from "./layers";
import { countCrossings, gapsOf, type Places, untangle } from "./untangle";

/** dagre recurses along each path, and a worker's stack is small. A captured loop can be deeper. */
const MOST_ROWS = 600;

export function orderRows(layers: Layers): void {
  if (layers.rows.every((row) => row.length < 2)) return;
  if (layers.rows.length > MOST_ROWS) {
    followSources(layers);
    return;
  }
  const gaps = [...gapsOf(layers).values()];
  // Source order (q, k, v) is worth keeping, and dagre's search gives it up even for a tie.
  const inSourceOrder = arrange(layers, false);
  const crossings = countCrossings(gaps, inSourceOrder);
  let best = inSourceOrder;
  if (crossings > 0) {
    const searched = arrange(layers, true);
    if (countCrossings(gaps, searched) < crossings) best = searched;
  }
  for (const row of layers.rows) row.sort((left, right) => need(best, left) - need(best, right));
  untangle(layers);
}

/** One pass down the rows, which puts each stop under the middle of those that feed it. */
function followSources({ rows, segments }: Layers): void {
  const incoming = groupBy(segments, (segment) => segment.lower);
  const places: Places = new Map();
  const pull = (stop: Stop) => {
    const above = (incoming.get(stop) ?? []).map(({ upper }) => need(places, upper));
    return above.reduce((sum, place) => sum + place, 0) / Math.max(above.length, 1);
  };
  for (const row of rows) {
    row.sort((left, right) => pull(left) - pull(right));
    for (const [index, stop] of row.entries()) places.set(stop, index);
  }
}

function arrange({ rows, segments }: Layers, search: boolean): Places {
  const names = new Map(rows.flat().map((stop, index) => [stop, `stop${index}`]));
  const ranks = new Map([...names].map(([stop, name]) => [name, stop.rank]));
  const places: Places = new Map();
  const graph = new Graph();
  // The rows are settled. dagre wants a spare rank between them, and rank 0 for its own root.
  const ranker = (ranked: Graph) => {
    for (const name of ranked.nodes()) ranked.node(name).rank = 2 * (ranks.get(name) ?? -1) + 2;
  };
  graph.setGraph({ ranker } as unknown as GraphLabel);
  for (const name of names.values()) graph.setNode(name, { width: 1, height: 1 });
  // dagre's first order is depth first, so an open frame's lines are given in their gates' order.
  const sorted = segments.toSorted(
    (one, other) => one.upperOffset - other.upperOffset || one.lowerOffset - other.lowerOffset,
  );
  for (const { upper, lower } of sorted) graph.setEdge(need(names, upper), need(names, lower), {});
  dagre(graph, { disableOptimalOrderHeuristic: !search, useDynamic: false });
  for (const [stop, name] of names) places.set(stop, graph.node(name).x);
  return places;
}
