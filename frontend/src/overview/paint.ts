/** One frame of the overview, in the order that the page stacks the same things. */

import type { Highlight } from "../diagram/highlight";
import type { Figure, Line, Picture } from "../diagram/picture";
import { grow } from "../layout/geometry";
import { arrowheadPath } from "../layout/path";
import { type Easel, paintCard, paintFrame, paintShare, TITLE_ZOOM } from "./cards";
import { lineStroke, outlineStroke, QUIET, RADIUS, SELECTION, stack } from "./looks";
import { atLeast, onScreen, seenBy, within } from "./sight";
import { paintTitles } from "./titles";

/** The least that a change's outline encloses, in screen pixels. */
const SMALLEST_MARK = 5;
/** What is drawn around a tile reaches this many pixels beyond it. */
const OVERHANG = 12;
const ALERT = 13;

export function paint(easel: Easel, picture: Picture, highlight: Highlight): void {
  const { brush, view } = easel;
  const { figures, lines } = within(picture, grow(seenBy(view), OVERHANG / view.zoom));
  for (const figure of figures) {
    if (figure.box.open) paintFrame(easel, figure, highlight.isQuiet(figure));
  }
  paintLines(easel, lines, highlight);
  for (const figure of figures) {
    if (figure.box.open) continue;
    paintCard(easel, figure, highlight.isQuiet(figure));
    paintShare(easel, figure, picture.heaviest);
  }
  if (view.zoom >= 1.5 * TITLE_ZOOM) {
    for (const { x, y, text } of picture.labels) {
      const at = onScreen({ x, y: y - 5, width: 0, height: 0 }, view);
      brush.write(text, { size: 14 * view.zoom }, brush.colours.muted, at.x, at.y);
    }
  }
  for (const figure of figures) paintMarks(easel, figure, highlight);
  if (view.zoom < TITLE_ZOOM) paintTitles(easel, picture, figures, highlight);
}

const paths = new WeakMap<Line, Path2D>();

function pathOf(line: Line): Path2D {
  const path = paths.get(line) ?? new Path2D(line.path);
  paths.set(line, path);
  return path;
}

function paintLines({ brush, view }: Easel, lines: Line[], highlight: Highlight): void {
  const { context, colours } = brush;
  context.save();
  context.translate(view.x, view.y);
  context.scale(view.zoom, view.zoom);
  const stacked = stack(lines, highlight);
  let style = "";
  for (const { line, emphasis } of stacked) {
    if (style !== `${line.look} ${emphasis}`) {
      style = `${line.look} ${emphasis}`;
      const stroke = lineStroke(line.look, emphasis, colours, view.zoom);
      // Far out, lines at their least width would outweigh the cards between them.
      const isFaint = line.look === "plain" && !emphasis && view.zoom < TITLE_ZOOM;
      context.globalAlpha = isFaint ? 0.45 + (0.55 * view.zoom) / TITLE_ZOOM : 1;
      context.fillStyle = stroke.colour;
      brush.use(stroke);
    }
    context.stroke(pathOf(line));
    if (line.tip && view.zoom >= TITLE_ZOOM) context.fill(new Path2D(arrowheadPath(line.tip)));
  }
  context.restore();
}

function paintMarks({ brush, view }: Easel, figure: Figure, highlight: Highlight): void {
  const { outline, box } = figure;
  const isSelected = box.id === highlight.selected;
  if (!outline && !isSelected) return;
  const rect = atLeast(onScreen(figure.rect, view), SMALLEST_MARK);
  const radius = RADIUS * view.zoom;
  if (isSelected) {
    const { gap, width, opacity } = SELECTION;
    const colour = brush.colours.selection;
    brush.faded(opacity, () =>
      brush.outline(grow(rect, gap), radius + gap, { colour, width, dashes: [], cap: "butt" }),
    );
  }
  if (outline) {
    brush.faded(highlight.isQuiet(figure) ? QUIET : 1, () =>
      brush.outline(rect, radius, outlineStroke(outline, brush.colours)),
    );
  }
  if (outline === "error") brush.alert({ x: rect.x + rect.width, y: rect.y }, ALERT);
}
