import { useViewportStore } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Figure, Line, Picture } from "../diagram/picture";
import { grow, overlaps } from "../layout/geometry";
import { within } from "../overview/sight";

/** Up to here every tile stays in the page, where the browser's search can find it. */
const CULL_ABOVE = 200;
/** The window moves in steps, so that most frames of a pan render nothing. */
const STEP = 600;
const SIZE_STEP = 200;
/** Of outlines and arrowheads. */
const OVERHANG = 20;

// Each limit is a pair, and between the two the graph stays as it is, so that it never flickers.
const FAR = { enter: 0.36, leave: 0.4 };
const CROWD = { enter: 170, leave: 130 };
/** From here a reader wants the small print, however many cards there are. */
const NEAR = { enter: 0.7, leave: 0.75 };

export function needsOverview(zoom: number, cards: number, hasOverview: boolean): boolean {
  const limit = hasOverview ? "leave" : "enter";
  return zoom < FAR[limit] || (zoom < NEAR[limit] && cards > CROWD[limit]);
}

const BANDS = [NEAR.leave, NEAR.enter, FAR.leave, FAR.enter, 0];

/**
 * What to put in the page: all that is on screen, and the figure that may have the focus.
 * Under the overview that figure is all.
 */
export function useWindow(
  picture: Picture | undefined,
  kept: Figure | undefined,
): { figures: Figure[]; lines: Line[]; hasOverview: boolean } {
  const total = picture?.figures.length ?? 0;
  const zoom = useViewportStore(({ transform }) => BANDS.find((at) => transform[2] >= at) ?? 0);
  const isWatched = total > CROWD.leave && zoom >= FAR.enter;
  const cells = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    if (!isWatched) return "";
    const middle = [width / 2 - x, height / 2 - y].map((at) => STEP * Math.round(at / zoom / STEP));
    const size = [width, height].map((side) => SIZE_STEP * Math.ceil(side / zoom / SIZE_STEP));
    return [...middle, ...size].join();
  });
  const seen = useMemo(() => {
    if (!picture || !cells) return undefined;
    const [x = 0, y = 0, width = 0, height = 0] = cells.split(",").map(Number);
    const screen = { x: x - width / 2, y: y - height / 2, width, height };
    const near = within(picture, grow(screen, STEP / 2 + OVERHANG));
    return { ...near, cards: near.figures.filter(({ rect }) => overlaps(rect, screen)).length };
  }, [picture, cells]);

  const [hadOverview, setHadOverview] = useState(false);
  const hasOverview = needsOverview(zoom, seen?.cards ?? 0, hadOverview);
  if (hasOverview !== hadOverview) setHadOverview(hasOverview);

  const shown = hasOverview ? undefined : total > CULL_ABOVE ? seen : picture;
  return useMemo(() => {
    const wanted = new Set([...(shown?.figures ?? []), kept]);
    // In the picture's order: React would take the focus from a card that it had to move.
    const figures = picture?.figures.filter((figure) => wanted.has(figure)) ?? [];
    return { figures, lines: shown?.lines ?? [], hasOverview };
  }, [picture, shown, kept, hasOverview]);
}
