import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Tile } from "../api/records";
import { need } from "../collections";
import type { Scene } from "../diagram/scene";
import { nodeOf } from "../diagram/sides";
import type { Point, Rect, Size } from "../layout/types";
import { firstView, hold, makeRoom, reveal, type Viewport, viewAll } from "./camera";
import { subjectOf } from "./subject";
import type { Drawing } from "./useDrawing";

/** A new object is a new request, even for the same tile. */
export interface Aim {
  tile: Tile;
  /** Bring it into view, keep it still, make room for its inside, look at it anew, or show all. */
  move: "reveal" | "hold" | "open" | "afresh" | "all";
}

interface Left {
  viewport: Viewport;
  /** The tiles nearest to the middle of the screen, and where they were. */
  landmarks: [id: string, home: Point][];
}

/** The view that each graph was left at, for a refresh or the way back from a review. */
const remembered = new Map<string, Left>();
const LANDMARKS = 8;
const MOST_REMEMBERED = 50;

const GLIDE_MILLISECONDS = 220;

/** Carries out each aim once its scene is drawn. Returns whether the first view is set. */
export function useCamera(
  scene: Scene,
  drawing: Drawing | undefined,
  aim: Aim,
  selected: Tile | undefined,
  stage: string | undefined,
) {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const last = useRef<{ drawing: Drawing; aim: Aim }>(null);
  const [isSet, setIsSet] = useState(false);

  // The same model at the same size with the same selection is, to the reader, the same place.
  const { root } = scene.atlas;
  const place =
    stage ??
    JSON.stringify([nodeOf(root, "after").type, drawing?.rects.get(root.id), selected?.id]);
  const remember = useEffectEvent(() => {
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    if (!isSet || !drawing) return;
    const viewport = flow.getViewport();
    const nearest = fromMiddle(drawing, viewport, { width, height }).slice(0, LANDMARKS);
    const ids = selected && nearest.includes(selected.id) ? [selected.id, ...nearest] : nearest;
    remembered.set(place, { viewport, landmarks: ids.map((id) => [id, homeOf(drawing, id)]) });
  });
  useLayoutEffect(() => () => remember(), []);

  useLayoutEffect(() => {
    if (drawing?.scene !== scene || !flow.viewportInitialized || width === 0) return;
    const previous = last.current;
    if (previous?.aim === aim && previous.drawing === drawing) return;
    last.current = { drawing, aim };

    const screen = { width, height };
    const { atlas } = scene;
    const shown = scene.standIn(aim.tile.id);
    const lineage = atlas.lineage(shown).map((tile) => tile.id);
    const subject = subjectOf(drawing, shown, screen);
    if (!previous) {
      void flow.setViewport(resumed(remembered.get(place), drawing) ?? firstView(subject, screen));
      setIsSet(true);
      return;
    }

    let viewport: Viewport = flow.getViewport();
    // With no new aim the cards have only changed their text, and the view stays with its middle.
    const isAimless = previous.aim === aim && previous.drawing.scene !== scene;
    const anchors = isAimless
      ? fromMiddle(previous.drawing, viewport, screen).slice(0, 1)
      : lineage;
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
      afresh: () => firstView(subject, screen),
      open: () => makeRoom(need(drawing.rects, shown.id), screen, viewport),
      reveal: () => reveal(subject, screen, viewport),
    }[aim.move]();
    // Set even if it is where the view is now: that stops a glide towards an earlier aim.
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    void flow.setViewport(next, {
      duration: isCalm ? 0 : GLIDE_MILLISECONDS,
      interpolate: "linear",
    });
  }, [scene, drawing, aim, flow, width, height, place]);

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

/** The view in which a tile that is still drawn stands where it stood. */
function resumed(left: Left | undefined, drawing: Drawing): Viewport | undefined {
  const landmark = left?.landmarks.find(([id]) => drawing.rects.has(id));
  return left && landmark && hold(landmark[1], homeOf(drawing, landmark[0]), left.viewport);
}

/** Every tile, the nearest to the middle of the screen first. */
function fromMiddle({ rects }: Drawing, { x, y, zoom }: Viewport, screen: Size): string[] {
  const middle = { x: (screen.width / 2 - x) / zoom, y: (screen.height / 2 - y) / zoom };
  const away = (rect: Rect) => Math.hypot(rect.x + rect.width / 2 - middle.x, rect.y - middle.y);
  return [...rects].sort(([, one], [, other]) => away(one) - away(other)).map(([id]) => id);
}
