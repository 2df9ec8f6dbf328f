import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useLayoutEffect, useRef, useState } from "react";
import type { Tile } from "../api/records";
import { need } from "../collections";
import type { Atlas } from "../diagram/atlas";
import type { Scene } from "../diagram/scene";
import { firstView, hold, reveal, type Viewport, viewAll } from "./camera";
import type { Drawing } from "./useDrawing";

/** A new object is a new request, even for the same tile. */
export interface Aim {
  tile: Tile;
  /** Bring the tile into view, keep it where it is, or show everything. */
  move: "reveal" | "hold" | "all";
}

const GLIDE_MILLISECONDS = 220;

/** Carries out each aim once its scene is drawn. Returns whether the first view is set. */
export function useCamera(atlas: Atlas, scene: Scene, drawing: Drawing | undefined, aim: Aim) {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const last = useRef<{ drawing: Drawing; aim: Aim }>(null);
  const [isSet, setIsSet] = useState(false);

  useLayoutEffect(() => {
    if (drawing?.scene !== scene || !flow.viewportInitialized || width === 0) return;
    const previous = last.current;
    if (previous?.aim === aim && previous.drawing === drawing) return;
    last.current = { drawing, aim };

    const screen = { width, height };
    const bounds = need(drawing.rects, atlas.root.id);
    const lineage = [...atlas.ancestors(aim.tile), aim.tile].map((tile) => tile.id);
    const box = scene.boxes.findLast(({ id }) => lineage.includes(id));
    // Of an open frame, the header is what there is to read.
    const target = box ? { ...need(drawing.rects, box.id), height: box.height } : bounds;
    const subject = {
      target,
      frame: drawing.rects.get(box?.parent ?? atlas.root.id) ?? bounds,
      bounds,
    };
    if (!previous) {
      void flow.setViewport(firstView(subject, screen));
      setIsSet(true);
      return;
    }

    let viewport: Viewport = flow.getViewport();
    const anchor = lineage.findLast(
      (id) => previous.drawing.rects.has(id) && drawing.rects.has(id),
    );
    if (previous.drawing !== drawing && anchor !== undefined) {
      viewport = hold(need(previous.drawing.rects, anchor), need(drawing.rects, anchor), viewport);
      void flow.setViewport(viewport);
    }
    if (aim.move === "hold") return;
    const next = aim.move === "all" ? viewAll(bounds, screen) : reveal(subject, screen, viewport);
    if (next === viewport) return;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    void flow.setViewport(next, {
      duration: isCalm ? 0 : GLIDE_MILLISECONDS,
      interpolate: "linear",
    });
  }, [atlas, scene, drawing, aim, flow, width, height]);

  return isSet;
}
