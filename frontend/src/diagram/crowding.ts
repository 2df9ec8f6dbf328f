/**
 * Which lines of a capture are left out. A loop over time steps has a card with a line for each
 * step, and each passes every later row: a thicket that takes the square of their number to lay out.
 */

import { groupBy } from "../collections";
import type { Connection } from "../layout/types";

const MOST_LINES = 80;
/** Of more, so many of the first and of the last are drawn. */
const KEPT = 3;

export function leftOut(connections: Connection[]): Set<Connection> {
  const crowds = (["source", "target"] as const)
    .flatMap((end) => [...groupBy(connections, (connection) => connection[end]).values()])
    .filter(({ length }) => length > MOST_LINES);
  return new Set(crowds.flatMap((crowd) => crowd.slice(KEPT, -KEPT)));
}
