import { useEffect, useRef, useState } from "react";
import type { Scene } from "../diagram/scene";
import { requestLayout } from "../layout/client";
import type { Layout, Moves } from "../layout/types";

export interface Drawing extends Layout {
  scene: Scene;
  /** As they were asked for. */
  moves: Moves;
}

/** The latest scene that has been laid out. It stays up while the worker does the next one. */
export function useDrawing(scene: Scene, moves: Moves): { drawing?: Drawing; failure?: string } {
  const [state, setState] = useState<{ drawing?: Drawing; failure?: string }>({});
  const work = useRef({ wanted: { scene, moves }, isRunning: false }).current;
  useEffect(() => {
    work.wanted = { scene, moves };
    if (!work.isRunning) void catchUp();

    // One request at a time: a drag asks more often than a large graph can be laid out.
    async function catchUp() {
      work.isRunning = true;
      for (let done: unknown; done !== work.wanted; ) {
        const { wanted } = work;
        const { boxes, connections } = wanted.scene;
        const next = await requestLayout({ boxes, connections, moves: wanted.moves }).then(
          (layout) => ({ drawing: { ...layout, ...wanted } }),
          (error: Error) => ({ failure: error.message }),
        );
        if (wanted.scene === work.wanted.scene) setState(next);
        done = wanted;
      }
      work.isRunning = false;
    }
  }, [work, scene, moves]);
  return state;
}
