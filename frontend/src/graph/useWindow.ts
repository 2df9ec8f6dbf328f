import { useViewportStore } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Figure, Line, Picture } from "../diagram/picture";
import { within } from "../overview/sight";

/** Up to here every tile stays in the page, where the browser's search can find it. */
const CULL_ABOVE = 200;
/** The window moves in steps, so that most frames of a pan render nothing. */
const STEP = 400;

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
  const cells = useViewportStore(({ transform: [x, y, zoom], width, height }) =>
    isWatched
      ? [-x, -y, width - x, height - y].map((at) => Math.floor(at / zoom / STEP)).join()
      : "",
  );
  const seen = useMemo(() => {
    if (!picture || !cells) return undefined;
    const [left = 0, top = 0, right = 0, bottom = 0] = cells.split(",").map((at) => +at * STEP);
    const [width, height] = [right + STEP - left, bottom + STEP - top];
    return within(picture, { x: left, y: top, width, height });
  }, [picture, cells]);

  const [hadOverview, setHadOverview] = useState(false);
  const hasOverview = needsOverview(zoom, seen?.figures.length ?? 0, hadOverview);
  if (hasOverview !== hadOverview) setHadOverview(hasOverview);

  const shown = hasOverview ? undefined : total > CULL_ABOVE ? seen : picture;
  return useMemo(() => {
    const wanted = new Set([...(shown?.figures ?? []), kept]);
    // In the picture's order: React would take the focus from a card that it had to move.
    const figures = picture?.figures.filter((figure) => wanted.has(figure)) ?? [];
    return { figures, lines: shown?.lines ?? [], hasOverview };
  }, [picture, shown, kept, hasOverview]);
}
