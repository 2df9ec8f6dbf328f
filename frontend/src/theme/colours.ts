/** The theme as plain `#rrggbb` colours, for what CSS does not reach: canvases and exports. */

import type { Status } from "../api/records";
import type { Fault } from "../diagram/execution";
import { EMBLEMS, type Emblem } from "./families";
import palette from "./palette.json" with { type: "json" };
import type { Theme } from "./theme";

export interface GlyphColours {
  stroke: string;
  tile: string;
  rim: string;
}

export interface Colours extends Readonly<typeof palette.surfaces.ink> {
  hairline: string;
  /** Every other level of open frames. */
  shade: string;
  selection: string;
  /** Paler than the selection in Paper, where a thin dark line would read as an added one. */
  trace: string;
  status: Record<Status | Fault["status"], string>;
  glyphs: Record<Emblem, GlyphColours>;
}

export function channelsOf(colour: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
}

export function colourOf(channels: number[]): string {
  return `#${channels.map((each) => Math.round(each).toString(16).padStart(2, "0")).join("")}`;
}

/** As `color-mix(in srgb, colour part, ground)`. */
export function mix(colour: string, part: number, ground: string): string {
  const below = channelsOf(ground);
  return colourOf(channelsOf(colour).map((top, at) => top * part + (below[at] ?? 0) * (1 - part)));
}

function eachEmblem(colour: (emblem: Emblem) => GlyphColours): Colours["glyphs"] {
  const emblems = Object.keys(EMBLEMS) as Emblem[];
  return Object.fromEntries(emblems.map((each) => [each, colour(each)])) as Colours["glyphs"];
}

/** The blends match base.css, ui/controls.css and graph/tiles.css. */
function derive(theme: Theme): Colours {
  const surfaces = palette.surfaces[theme];
  const { card, canvas, text, border } = surfaces;
  const hairline = mix(border, 0.7, card);
  const { added, removed, modified, inputsChanged, unresolved, error } = palette.status;
  return {
    ...surfaces,
    hairline,
    shade: mix(text, 0.026, canvas),
    selection: palette.status.selection[theme],
    trace: mix(palette.status.selection[theme], theme === "paper" ? 0.72 : 1, canvas),
    status: {
      added: added[theme],
      removed: removed[theme],
      modified: modified[theme],
      inputs: inputsChanged[theme],
      unresolved: unresolved[theme],
      error: error[theme],
      interrupted: mix(text, 0.5, surfaces.muted),
    },
    glyphs: eachEmblem((emblem) => {
      const { neutral } = EMBLEMS[emblem];
      const family = emblem as keyof typeof palette.families;
      const stroke = (neutral ? palette.neutral[neutral] : palette.families[family])[theme];
      if (theme === "paper") return { stroke, tile: card, rim: hairline };
      const tile = neutral ? mix(text, 0.045, card) : mix(stroke, 0.16, card);
      return { stroke, tile, rim: tile };
    }),
  };
}

export const COLOURS: Record<Theme, Colours> = { ink: derive("ink"), paper: derive("paper") };

/** Forced-colors mode. Changes keep their hues, as the outlines of cards do. */
export function forcedColours(canvas: string, text: string, selection: string): Colours {
  const isDark = Math.max(...channelsOf(canvas)) < 128;
  return {
    canvas,
    card: canvas,
    shade: canvas,
    border: text,
    hairline: text,
    text,
    muted: text,
    edge: text,
    selection,
    trace: selection,
    status: COLOURS[isDark ? "ink" : "paper"].status,
    glyphs: eachEmblem(() => ({ stroke: text, tile: canvas, rim: canvas })),
  };
}
