/** How much room a card's text takes, known before anything is rendered. */

import type { Field } from "../api/records";
import { clamp } from "../collections";
import { OUTLET_SPACING, PORT_SPACING } from "../layout/ports";
import type { Size } from "../layout/types";
import { describeField } from "../names";
import type { Face } from "./face";

// These match graph/tiles.css. Text is estimated generously, and ellipsis takes up the rest.
export const HEAD_HEIGHT = 46;
export const LINE_HEIGHT = 17;
const LINES_PADDING = 5;
export const FIELDS_PADDING = 12;
export const PORT_ROW = 11;
export const GLYPH_COLUMN = 47;
export const INSET = 12;
const TOGGLE = 26;
const TITLE_LETTER = 7.6;
const SMALL_LETTER = 6.3;
const CODE_LETTER = 6.65;
const LAYER_WIDTH = 280;
const NARROWEST = 120;
const WIDEST = 400;
/** A few widths look deliberate, where many close ones look ragged. */
const WIDTH_STEP = 40;

function fieldWidth(field: Field, stacked: boolean): number {
  const lines = stacked ? [field.name, field.before, `→ ${field.after}`] : [describeField(field)];
  return Math.max(...lines.map((line) => line?.length ?? 0)) * CODE_LETTER + 2 * INSET;
}

/** Whether a field needs a line each for its name, its old value and its new one. */
export function isTooWide(field: Field): boolean {
  return fieldWidth(field, false) > WIDEST;
}

const LINE_LETTERS = Math.floor((LAYER_WIDTH - GLYPH_COLUMN - INSET) / CODE_LETTER);

/** Breaks after commas and arrows, outside brackets if it can. The last line takes the rest. */
export function wrap(text: string, most: number): string[] {
  return fill(phrasesOf(text), most);
}

export function wrapWords(text: string, most: number): string[] {
  return fill(text.replace(/\s+/g, " ").split(/(?<= )/), most);
}

function fill(parts: string[], most: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    const fits =
      last !== undefined &&
      (lines.length === most || (last + part).trimEnd().length <= LINE_LETTERS);
    lines.push(fits ? lines.pop() + part : part);
  }
  return lines.map((line) => line.trimEnd());
}

function phrasesOf(text: string): string[] {
  const phrases: string[][] = [];
  let depth = 0;
  for (const part of text.split(/(?<=[,→] )|(?<= )(?=× )/).filter(Boolean)) {
    if (depth > 0) phrases.at(-1)?.push(part);
    else phrases.push([part]);
    depth += (part.match(/[([{]/g)?.length ?? 0) - (part.match(/[)\]}]/g)?.length ?? 0);
  }
  return phrases.flatMap((parts) => {
    const whole = parts.join("");
    return whole.trimEnd().length <= LINE_LETTERS ? whole : parts;
  });
}

/** What the buttons at the right of a card's head take. */
export function buttonsWidth({ isFoldable, run }: Face): number {
  return (isFoldable ? TOGGLE : 0) + (run ? Math.ceil(run.label.length * CODE_LETTER) + 18 : 0);
}

/** The size that holds every one of a tile's faces. */
export function sizeOf(faces: Face[]): Size {
  const sizes = faces.map(measure);
  return {
    width: Math.max(...sizes.map((size) => size.width)),
    height: Math.max(...sizes.map((size) => size.height)),
  };
}

function lineWidth(text: string): number {
  return GLYPH_COLUMN + text.length * CODE_LETTER + INSET;
}

function measure(face: Face): Size {
  const lines = [
    ...face.summary,
    ...face.guards,
    ...face.shapes.map((it) => `${it} inferred`),
    ...face.tensors.map(({ shape, dtype }) => `${shape} ${dtype}`),
    ...(face.undrawn ? [face.undrawn] : []),
    ...face.error,
    ...(face.amount ? [face.amount] : []),
  ];
  const lineCount = lines.length + Number(face.isUnreached) + Number(face.share !== null);
  const badges = [face.label, face.fault?.label].reduce(
    (sum, label) => sum + (label ? label.length * SMALL_LETTER + 34 : 0),
    face.within.length * 36,
  );
  const times = face.times ? face.times.length * CODE_LETTER + 18 : 0;
  const names = Math.max(
    face.title.length * TITLE_LETTER + times,
    [face.caption, face.remark, face.parameters].filter(Boolean).join(" · ").length * SMALL_LETTER,
  );
  const longestLine = Math.max(0, ...lines.map((line) => line.length)) * CODE_LETTER;
  // Layers share one width, which keeps a stack of them calm. Only what a review needs widens it.
  const isLayer = face.node.kind === "layer" || face.node.kind === "module" || face.share;
  const wanted = Math.max(
    isLayer ? LAYER_WIDTH : Math.min(GLYPH_COLUMN + longestLine + INSET, LAYER_WIDTH),
    // A shape is never cut short to keep a card narrow.
    ...face.tensors.map(({ shape, dtype }) => lineWidth(`${shape} ${dtype}`)),
    lineWidth(face.amount ?? ""),
    face.isUnreached ? LAYER_WIDTH - WIDTH_STEP : 0,
    GLYPH_COLUMN + names + badges + buttonsWidth(face) + INSET,
    // The main path arrives in the middle, so all other ports may be on one side of it.
    2 * face.inlets * PORT_SPACING,
    (face.outlets + 1) * OUTLET_SPACING + 2 * INSET,
    ...face.fields.map((field) => fieldWidth(field, field.stacked)),
  );
  const fieldLines =
    face.fields.reduce((sum, field) => sum + (field.stacked ? 3 : 1), 0) +
    Math.sign(face.moreFields);
  return {
    width: WIDTH_STEP * Math.ceil(clamp(wanted, NARROWEST, WIDEST) / WIDTH_STEP),
    height:
      (face.inlets > 1 ? PORT_ROW : 0) +
      HEAD_HEIGHT +
      (lineCount > 0 ? lineCount * LINE_HEIGHT + LINES_PADDING : 0) +
      (fieldLines > 0 ? fieldLines * LINE_HEIGHT + FIELDS_PADDING : 0) +
      (face.outlets > 0 ? PORT_ROW : 0),
  };
}
