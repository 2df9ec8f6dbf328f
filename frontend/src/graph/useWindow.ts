import { useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import type { Figure, Line, Picture } from "../diagram/picture";
import { boundsOf, overlaps } from "../layout/geometry";

/** Up to here every tile stays in the page, where the browser's search can find it. */
const CULL_ABOVE = 200;
/** The window moves in steps, so that most frames of a pan render nothing. */
const STEP = 400;

/** What to put in the page: all that is on screen, and the figure that may have the focus. */
export function useWindow(
  picture: Picture | undefined,
  kept: Figure | undefined,
): { figures: Figure[]; lines: Line[] } {
  const isCulled = (picture?.figures.length ?? 0) > CULL_ABOVE;
  const cells = useViewportStore(({ transform: [x, y, zoom], width, height }) =>
    isCulled
      ? [-x, -y, width - x, height - y].map((at) => Math.floor(at / zoom / STEP)).join()
      : "",
  );
  return useMemo(() => {
    if (!picture || !cells) return picture ?? { figures: [], lines: [] };
    const [left = 0, top = 0, right = 0, bottom = 0] = cells.split(",").map((at) => +at * STEP);
    const window = { x: left, y: top, width: right + STEP - left, height: bottom + STEP - top };
    return {
      figures: picture.figures.filter((figure) => figure === kept || overlaps(figure.rect, window)),
      lines: picture.lines.filter((line) => overlaps(boundsOf(line.points), window)),
    };
  }, [picture, kept, cells]);
}
