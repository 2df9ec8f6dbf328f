/** Runs the layout off the main thread. */

import type { Layout, Problem } from "./types";
import type { LayoutRequest, LayoutResponse } from "./worker";

const waiting = new Map<number, (response: LayoutResponse) => void>();
/** Started with the page, so that it has loaded by the time the server has answered. */
let worker: Worker | undefined = startWorker();
let requests = 0;

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<LayoutResponse>) => waiting.get(data.id)?.(data);
  started.onerror = () => {
    worker = undefined;
    for (const [id, answer] of waiting) answer({ id, failure: "The layout worker did not load." });
  };
  return started;
}

export function requestLayout(problem: Problem): Promise<Layout> {
  const id = requests++;
  return new Promise((resolve, reject) => {
    waiting.set(id, (response) => {
      waiting.delete(id);
      if ("layout" in response) resolve(response.layout);
      else reject(new Error(response.failure));
    });
    worker ??= startWorker();
    worker.postMessage({ id, problem } satisfies LayoutRequest);
  });
}
