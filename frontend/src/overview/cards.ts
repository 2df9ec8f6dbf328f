/** A card from afar. Its title stays legible as long as it can, and then its glyph takes it over. */

import { clamp } from "../collections";
import type { Face } from "../diagram/face";
import { percent } from "../diagram/measures";
import type { Figure } from "../diagram/picture";
import { HEAD_HEIGHT } from "../diagram/size";
import type { Rect } from "../layout/types";
import { mix } from "../theme/colours";
import { emblemOf } from "../theme/families";
import type { Brush } from "./Brush";
import type { Icons } from "./icons";
import { GLYPH, ICON_GRID, QUIET, RADIUS, surfaceOf } from "./looks";
import { onScreen, type View } from "./sight";
import { STRONG, shorten, widthOf } from "./text";

export interface Easel {
  brush: Brush;
  /** Of the whole canvas. */
  view: View;
  /** The part of the canvas that is on screen. */
  screen: Rect;
  icons: Icons;
}

/** Below this zoom, no title fits on a card. */
export const TITLE_ZOOM = 0.19;

/** From 0 to 1, as the zoom goes from one value to the other. */
function progress(zoom: number, from: number, to: number): number {
  return clamp((zoom - from) / (to - from), 0, 1);
}

function between(from: number, to: number, part: number): number {
  return from + (to - from) * part;
}

/** Such as `× 32`, if it stands for several. */
export function repeatsOf({ times, run }: Face): string {
  return [times, run?.isFolded && run.label].filter(Boolean).join(" ");
}

/** What an overlay says of it, from the fullest way of saying it to the shortest. */
export function shareLabels({ share, amount }: Face): string[] {
  if (!share) return [];
  const part = percent(share.fraction);
  return [amount ? `${share.amount} · ${part}` : share.label, part];
}

export function paintFrame(easel: Easel, figure: Figure, isQuiet: boolean): void {
  const { brush, view } = easel;
  const { colours } = brush;
  const rect = onScreen(figure.rect, view);
  const radius = RADIUS * view.zoom;
  brush.plate(rect, radius, figure.depth % 2 ? colours.shade : colours.canvas, colours.border);
  const header = { ...rect, height: figure.box.height * view.zoom };
  brush.fill(header, [radius, radius, 0, 0], surfaceOf(figure, isQuiet, colours));
  if (view.zoom >= TITLE_ZOOM) {
    // The text of a wide header slides along it, to stay on screen.
    const slide = clamp(easel.screen.x - rect.x, 0, rect.width - figure.box.width * view.zoom);
    const room = { ...header, x: rect.x + slide, width: rect.width - slide };
    paintHead(easel, figure, room, isQuiet);
  }
}

export function paintCard(easel: Easel, figure: Figure, isQuiet: boolean): void {
  const { brush, view } = easel;
  const { colours } = brush;
  const { zoom } = view;
  const rect = onScreen(figure.rect, view);
  const radius = RADIUS * zoom;
  if (zoom < TITLE_ZOOM) {
    paintGlyph(easel, figure, rect, isQuiet);
  } else {
    if (figure.face.isFoldable) {
      const below = { ...rect, x: rect.x + 4 * zoom, y: rect.y + 2, width: rect.width - 8 * zoom };
      brush.plate(below, radius, colours.card, colours.border);
    }
    brush.plate(rect, radius, surfaceOf(figure, isQuiet, colours), colours.border);
    paintHead(easel, figure, rect, isQuiet);
  }
}

/** Where a card has it when the overview takes over, and then ever more of the card's height. */
function glyphSquare(card: Rect, zoom: number): Rect {
  const side = between(GLYPH.side, HEAD_HEIGHT - 8, progress(zoom, 0.38, 0.22)) * zoom;
  const inset = (HEAD_HEIGHT * zoom - side) / 2;
  return { x: card.x + inset, y: card.y + (card.height - side) / 2, width: side, height: side };
}

function paintGlyph({ brush, view, icons }: Easel, figure: Figure, tile: Rect, isQuiet: boolean) {
  const { context, colours } = brush;
  const { zoom } = view;
  const emblem = emblemOf(figure.face.node);
  const glyph = colours.glyphs[emblem];
  // As the icon gets too small to carry the family's colour, the tile takes it on.
  const dye = progress(zoom, TITLE_ZOOM, 0.05);
  const edge = zoom < TITLE_ZOOM ? between(0.4, 0.8, dye) : 0;
  const dim = (colour: string) => (isQuiet ? mix(colour, QUIET, colours.canvas) : colour);
  const fill = dim(mix(glyph.stroke, 0.8 * dye ** 2, glyph.tile));
  const rim = zoom < 0.06 ? fill : dim(mix(glyph.stroke, edge, glyph.rim));
  brush.plate(tile, GLYPH.radius * zoom, fill, rim);

  const icon = icons[emblem];
  const part = between(GLYPH.icon / GLYPH.side, 0.86, progress(zoom, 0.42, 0.2));
  const side = Math.min(tile.height * part, Math.max(GLYPH.icon * zoom, 11));
  if (!icon) return;
  brush.faded(progress(side, 4, 5.5), () => {
    const scale = side / ICON_GRID;
    const [x, y] = [brush.snap(tile.x), brush.snap(tile.y)];
    const [width, height] = [brush.snap(tile.width), brush.snap(tile.height)];
    context.save();
    context.translate(x + (width - side) / 2, y + (height - side) / 2);
    context.scale(scale, scale);
    const weight = Math.max(GLYPH.weight, 0.85 / scale);
    brush.use({ colour: dim(glyph.stroke), width: weight, dashes: [], cap: "round" });
    context.stroke(icon);
    context.restore();
  });
}

const SMALLEST_TITLE = 7;
/** With its ellipsis. A shorter stub names nothing. */
const SHORTEST_STUB = 5;

function paintHead(easel: Easel, figure: Figure, card: Rect, isQuiet: boolean): void {
  const { brush, view } = easel;
  const { text, muted } = brush.colours;
  const { face } = figure;
  const glyph = glyphSquare(card, view.zoom);
  const left = glyph.x + glyph.width + 2.5;
  const room = card.x + card.width - 2 - left;
  const repeats = repeatsOf(face);
  const fitting = room / widthOf(`${face.title} ${repeats}`.trimEnd(), { size: 1, weight: STRONG });
  // In half pixels: each size is a font that the browser has to prepare.
  const size = Math.floor(2 * clamp(Math.min(view.zoom * 38, fitting), SMALLEST_TITLE, 9)) / 2;
  const [strong, small] = [{ size, weight: STRONG }, { size: Math.max(size - 1, SMALLEST_TITLE) }];
  const reserved = repeats ? Math.min(widthOf(` ${repeats}`, strong), room / 2) : 0;
  const title = shorten(face.title, strong, room - reserved);
  if (title !== face.title && title.length < SHORTEST_STUB) {
    paintGlyph(easel, figure, { ...glyph, x: card.x + (card.width - glyph.width) / 2 }, isQuiet);
    return;
  }
  paintGlyph(easel, figure, glyph, isQuiet);

  const fits = (line: string) => widthOf(line, small) <= room;
  const second = face.fault?.label ?? shareLabels(face).find(fits) ?? face.caption;
  const secondWidth = widthOf(second, small);
  const isBelow = size >= 8.5 && card.height >= 2 * size + 3 && secondWidth <= room;
  const y = card.y + card.height / 2 + 0.5 - (isBelow ? size / 2 : 0);
  let end = left + brush.write(title, strong, isQuiet ? muted : text, left, y);
  if (repeats) end += brush.write(` ${repeats}`, strong, muted, end, y, left + room - end + 0.1);
  if (isBelow) brush.write(second, small, muted, left, y + size);
  else if (end + 4 + secondWidth <= left + room) brush.write(second, small, muted, end + 4, y);
}

/** A bar along the foot. Shares are mostly too small to see from here, so the heaviest fills it. */
export function paintShare({ brush, view }: Easel, figure: Figure, heaviest: number): void {
  const { share } = figure.face;
  if (!share) return;
  const card = onScreen(figure.rect, view);
  const inset = RADIUS * view.zoom;
  const height = Math.min(3, card.height);
  const width = ((card.width - 2 * inset) * share.fraction) / heaviest;
  const bar = { x: card.x + inset, y: card.y + card.height - height, width, height };
  // A speck would look like dirt, and overstate the share.
  if (width >= 0.5) brush.fill(bar, 0, brush.colours.text);
}
