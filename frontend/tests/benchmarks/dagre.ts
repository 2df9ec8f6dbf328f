/** One flat dagre pass, in a thread that has all the stack that it wants and can be stopped. */

import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { groupBy } from "../../src/collections";
import type { Box, Connection } from "../../src/layout/types";

const THREAD = `
  const { parentPort, workerData: { library, cards, edges } } = require("node:worker_threads");
  const dagre = require(library);
  const graph = new dagre.graphlib.Graph().setGraph({}).setDefaultEdgeLabel(() => ({}));
  for (const { id, width, height } of cards) graph.setNode(id, { width, height });
  for (const { source, target } of edges) graph.setEdge(source, target);
  const start = performance.now();
  dagre.layout(graph);
  parentPort.postMessage(performance.now() - start);
`;

/** If it did not finish, the time is how long it had run by then. */
export async function timeDagre(
  cards: Box[],
  edges: Connection[],
  limit: number,
): Promise<{ milliseconds: number; unfinished?: string }> {
  const library = createRequire(import.meta.url).resolve("@dagrejs/dagre");
  const worker = new Worker(THREAD, {
    eval: true,
    workerData: { library, cards, edges },
    resourceLimits: { stackSizeMb: 256, maxOldGenerationSizeMb: 3000 },
  });
  await once(worker, "online");
  const [start, signal] = [performance.now(), AbortSignal.timeout(limit)];
  try {
    const [milliseconds] = await once(worker, "message", { signal });
    return { milliseconds };
  } catch (error) {
    const unfinished = signal.aborted ? "stopped" : String(error);
    return { milliseconds: performance.now() - start, unfinished };
  } finally {
    await worker.terminate();
  }
}

const WIDEST_FAN = 16;

/** Without the values that every layer reads, such as a mask. They cost dagre the most. */
export function withoutFans(edges: Connection[]): Connection[] {
  const fans = [...groupBy(edges, ({ source }) => source).values()];
  return fans.filter((fan) => fan.length <= WIDEST_FAN).flat();
}
