import { useReactFlowStoreApi } from "@xyflow/react";
import { type RefObject, useEffect } from "react";
import { REST_MILLISECONDS } from "../overview/useRest";

/**
 * During a pan the cards are one layer, which the browser slides without painting it again.
 * Not for longer, since such a layer is blurred by a zoom.
 */
export function PanHint({ region }: { region: RefObject<HTMLElement | null> }) {
  const { viewportStore } = useReactFlowStoreApi();
  useEffect(() => {
    const viewport = region.current?.querySelector<HTMLElement>(".react-flow__viewport");
    if (!viewport) return;
    let timer: number | undefined;
    return viewportStore.subscribe(({ transform }, before) => {
      if (transform === before.transform) return;
      viewport.style.willChange = transform[2] === before.transform[2] ? "transform" : "";
      clearTimeout(timer);
      timer = window.setTimeout(
        () => viewport.style.removeProperty("will-change"),
        REST_MILLISECONDS,
      );
    });
  }, [region, viewportStore]);
  return null;
}
