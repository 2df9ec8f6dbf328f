import { type FlowCache, layOut } from "./layout";
import type { Layout, Problem } from "./types";

export interface LayoutRequest {
  id: number;
  problem: Problem;
}

export type LayoutResponse = { id: number } & ({ layout: Layout } | { failure: string });

/** Enough for every frame of several large models. */
const CACHE_LIMIT = 4000;
const cache: FlowCache = new Map();

self.onmessage = ({ data: { id, problem } }: MessageEvent<LayoutRequest>) => {
  if (cache.size > CACHE_LIMIT) cache.clear();
  try {
    self.postMessage({ id, layout: layOut(problem, cache) } satisfies LayoutResponse);
  } catch (error) {
    self.postMessage({ id, failure: String(error) } satisfies LayoutResponse);
  }
};
