import { useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import type { View } from "./sight";

/** Renders its component on every move of the view, so keep that component small. */
export function useViewOfGraph(): View {
  const [x, y, zoom] = useViewportStore((store) => store.transform);
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  return useMemo(() => ({ x, y, zoom, width, height }), [x, y, zoom, width, height]);
}
