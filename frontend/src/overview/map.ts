/** What the minimap shows. */

import { clamp } from "../collections";
import type { Highlight } from "../diagram/highlight";
import type { Picture } from "../diagram/picture";
import { grow } from "../layout/geometry";
import type { Rect, Size } from "../layout/types";
import { mix } from "../theme/colours";
import { emblemOf } from "../theme/families";
import type { Brush } from "./Brush";
import { atLeast } from "./sight";

/** A graph that would be thinner than this is stretched, or a deep model would be a hair. */
const SHORTEST_SIDE = 40;
const MARK = 3;
const ALERT = 10;

export function mapSize(bounds: Size, pane: Size): Size {
  const widest = clamp(pane.width * 0.09, SHORTEST_SIDE, 110);
  const tallest = clamp(pane.height * 0.3, SHORTEST_SIDE, 260);
  const scale = Math.min(widest / bounds.width, tallest / bounds.height);
  const side = (length: number) => Math.max(Math.round(length * scale), SHORTEST_SIDE);
  return { width: side(bounds.width), height: side(bounds.height) };
}

export function onMap(rect: Rect, bounds: Rect, map: Size): Rect {
  const [across, down] = [map.width / bounds.width, map.height / bounds.height];
  return {
    x: (rect.x - bounds.x) * across,
    y: (rect.y - bounds.y) * down,
    width: rect.width * across,
    height: rect.height * down,
  };
}

export function paintMap(brush: Brush, map: Size, picture: Picture, highlight: Highlight): void {
  const { colours, context } = brush;
  const placed = picture.figures.map((figure) => ({
    figure,
    rect: onMap(figure.rect, picture.bounds, map),
  }));
  const ground = mix(colours.text, 0.07, colours.card);
  for (const { figure, rect } of placed) {
    if (!figure.box.open) {
      // Not snapped: where many cards share a pixel, they add up to its shade.
      const { node, share } = figure.face;
      const isWeighed = picture.heaviest > 0;
      const strength = isWeighed ? 0.15 + (0.85 * (share?.fraction ?? 0)) / picture.heaviest : 0.65;
      context.globalAlpha = highlight.isQuiet(figure) ? 0.3 * strength : strength;
      context.fillStyle = isWeighed ? colours.text : colours.glyphs[emblemOf(node)].stroke;
      context.fillRect(rect.x, rect.y, rect.width, Math.max(rect.height, 0.25));
      context.globalAlpha = 1;
    } else if (figure.depth > 0 && rect.height >= 4) {
      const inner = { ...rect, height: rect.height - brush.pixel };
      brush.fill(inner, 1.5, figure.depth % 2 ? ground : colours.card);
    }
  }
  for (const { figure, rect } of placed) {
    if (!figure.outline || figure.outline === "interrupted") continue;
    // An open frame is marked at its header, and leaves its inside to its own changes.
    const mark = figure.box.open ? { ...rect, height: 2 } : atLeast(rect, MARK);
    brush.fill(mark, 1, colours.status[figure.outline]);
  }
  const selected = placed.find(({ figure }) => figure.box.id === highlight.selected);
  if (selected && selected.figure.depth > 0) {
    const ring = grow(atLeast(selected.rect, MARK), 2);
    brush.outline(ring, 2.5, { colour: colours.selection, width: 1.5, dashes: [], cap: "butt" });
  }
  for (const { figure, rect } of placed) {
    if (figure.outline !== "error") continue;
    const inside = (at: number, length: number) => clamp(at, ALERT / 2, length - ALERT / 2);
    const x = inside(rect.x + rect.width / 2, map.width);
    const y = inside(rect.y + (figure.box.open ? 0 : rect.height / 2), map.height);
    brush.alert({ x, y }, ALERT);
  }
}
