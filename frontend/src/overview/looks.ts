/** How cards and lines look outside the page's styles. It matches graph/tiles.css and graph.css. */

import type { Highlight } from "../diagram/highlight";
import type { Figure, Line } from "../diagram/picture";
import { type Colours, mix } from "../theme/colours";

export const RADIUS = 10;
export const GLYPH = { side: 28, inset: 9, radius: 7, icon: 16, weight: 1.9 };
/** Lucide draws on a square grid of this side. */
export const ICON_GRID = 24;
/** What is left of a glyph or an outline that is off the traced path. */
export const QUIET = 0.4;
/** In screen pixels, as are the outlines. */
export const SELECTION = { gap: 5, width: 3, opacity: 0.75 };

export interface Stroke {
  colour: string;
  width: number;
  dashes: number[];
  cap: "butt" | "round";
}

export function surfaceOf({ change }: Figure, isQuiet: boolean, colours: Colours): string {
  if (isQuiet) return colours.canvas;
  return change ? mix(colours.status[change], 0.05, colours.card) : colours.card;
}

export function outlineStroke(status: NonNullable<Figure["outline"]>, colours: Colours): Stroke {
  const stroke: Stroke = { colour: colours.status[status], width: 2, dashes: [], cap: "butt" };
  if (status === "removed") return { ...stroke, dashes: [6, 4] };
  if (status === "interrupted") return { ...stroke, width: 1, dashes: [14, 4, 2, 4] };
  return status === "unresolved" ? { ...stroke, dashes: [0, 4.5], cap: "round" } : stroke;
}

export type Emphasis = ReturnType<Highlight["emphasisOf"]>;

/** In the graph's units, but never so thin or so finely dashed that the zoom would lose it. */
export function lineStroke(
  look: Line["look"],
  emphasis: Emphasis,
  colours: Colours,
  zoom = 1,
): Stroke {
  const plain = { own: colours.muted, traced: colours.trace, quiet: colours.edge };
  const colour =
    look === "plain" ? (emphasis ? plain[emphasis] : colours.edge) : colours.status[look];
  const [width, least] = widthsOf(look, emphasis);
  const dashes = look === "removed" ? [5, 4] : look === "unresolved" ? [0.1, 4] : [];
  return {
    colour: emphasis === "quiet" ? mix(colour, 0.32, colours.canvas) : colour,
    width: Math.max(width, least / zoom),
    dashes: dashes.map((length) => length * Math.max(1, 0.7 / zoom)),
    cap: look === "unresolved" ? "round" : "butt",
  };
}

function widthsOf(look: Line["look"], emphasis: Emphasis): [width: number, leastPixels: number] {
  if (emphasis === "traced") return [3, 2];
  if (emphasis === "own") return [1.8, 1.4];
  return look === "added" || look === "removed" ? [1.7, 1.4] : [1.4, 0.8];
}

/** From the lowest to the topmost: what is emphasised lies above the rest. */
export function stack(lines: Line[], highlight: Highlight): { line: Line; emphasis: Emphasis }[] {
  const level = (emphasis: Emphasis) => Number(emphasis === "own" || emphasis === "traced");
  return lines
    .map((line) => ({ line, emphasis: highlight.emphasisOf(line) }))
    .sort((one, other) => level(one.emphasis) - level(other.emphasis));
}
