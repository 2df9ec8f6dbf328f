import { useEffect, useState } from "react";
import type { Scene } from "../diagram/scene";
import { requestLayout } from "../layout/client";
import type { Layout } from "../layout/types";

export interface Drawing extends Layout {
  scene: Scene;
}

/** The latest scene that has been laid out. It stays up while the worker does the next one. */
export function useDrawing(scene: Scene): { drawing?: Drawing; failure?: string } {
  const [state, setState] = useState<{ drawing?: Drawing; failure?: string }>({});
  useEffect(() => {
    let wanted = true;
    requestLayout({ boxes: scene.boxes, connections: scene.connections }).then(
      (layout) => wanted && setState({ drawing: { ...layout, scene } }),
      (error: Error) => wanted && setState({ failure: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [scene]);
  return state;
}
