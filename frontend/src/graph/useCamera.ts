import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useLayoutEffect, useRef, useState } from "react";
import type { Tile } from "../api/records";
import { minBy, need } from "../collections";
import type { Scene } from "../diagram/scene";
import type { Point, Size } from "../layout/types";
import { firstView, hold, makeRoom, reveal, type Viewport, viewAll } from "./camera";
import { subjectOf } from "./subject";
import type { Drawing } from "./useDrawing";

/** A new object is a new request, even for the same tile. */
export interface Aim {
  tile: Tile;
  /** Bring the tile into view, keep it where it is, make room for its inside, or show all. */
  move: "reveal" | "hold" | "open" | "all";
}

const GLIDE_MILLISECONDS = 220;

/** Carries out each aim once its scene is drawn. Returns whether the first view is set. */
export function useCamera(scene: Scene, drawing: Drawing | undefined, aim: Aim) {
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
    const { atlas } = scene;
    const shown = scene.standIn(aim.tile.id);
    const lineage = [...atlas.ancestors(shown), shown].map((tile) => tile.id);
    const subject = subjectOf(drawing, shown, screen);
    if (!previous) {
      void flow.setViewport(firstView(subject, screen));
      setIsSet(true);
      return;
    }

    let viewport: Viewport = flow.getViewport();
    // With no new aim the cards have only changed their text, and the view stays with its middle.
    const isAimless = previous.aim === aim && previous.drawing.scene !== scene;
    const anchors = isAimless ? nearestToMiddle(previous.drawing, viewport, screen) : lineage;
    const anchor = anchors.findLast(
      (id) => previous.drawing.rects.has(id) && drawing.rects.has(id),
    );
    if (previous.drawing !== drawing && anchor !== undefined) {
      viewport = hold(homeOf(previous.drawing, anchor), homeOf(drawing, anchor), viewport);
      void flow.setViewport(viewport);
    }
    if (aim.move === "hold" || previous.aim === aim) return;
    const next = {
      all: () => viewAll(subject.bounds, screen),
      open: () => makeRoom(need(drawing.rects, shown.id), screen, viewport),
      reveal: () => reveal(subject, screen, viewport),
    }[aim.move]();
    // Set even if it is where the view is now: that stops a glide towards an earlier aim.
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    void flow.setViewport(next, {
      duration: isCalm ? 0 : GLIDE_MILLISECONDS,
      interpolate: "linear",
    });
  }, [scene, drawing, aim, flow, width, height]);

  // When the pane changes width, what was in its middle stays there.
  const lastWidth = useRef(0);
  useLayoutEffect(() => {
    const growth = width - lastWidth.current;
    if (isSet && lastWidth.current > 0 && growth !== 0) {
      const viewport = flow.getViewport();
      void flow.setViewport({ ...viewport, x: viewport.x + growth / 2 });
    }
    lastWidth.current = width;
  }, [flow, isSet, width]);

  return isSet;
}

/** Where the main path comes into a tile, or would if the tile had not been dragged. */
function homeOf({ rects, spines, moved }: Drawing, id: string): Point {
  const { x, y, width } = need(rects, id);
  const by = moved.get(id) ?? { x: 0, y: 0 };
  return { x: x + (spines.get(id) ?? width / 2) - by.x, y: y - by.y };
}

function nearestToMiddle({ rects }: Drawing, { x, y, zoom }: Viewport, screen: Size): string[] {
  const middle = { x: (screen.width / 2 - x) / zoom, y: (screen.height / 2 - y) / zoom };
  const nearest = minBy(rects, ([, rect]) =>
    Math.hypot(rect.x + rect.width / 2 - middle.x, rect.y - middle.y),
  );
  return nearest ? [nearest[0]] : [];
}
