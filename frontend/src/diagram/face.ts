/** What a card says and how much room that takes, known before anything is rendered. */

import type { Change, Field, Node, Status, Tile } from "../api/records";
import { clamp } from "../collections";
import type { Size } from "../layout/types";
import { describeField, roughly, shapeLabel } from "../names";
import type { Atlas, Tally } from "./atlas";
import { type Mode, nodeOf } from "./sides";

export interface Face {
  node: Node;
  caption: string;
  /** After the caption, if the class is only what the constructor uses by default. */
  remark: string | null;
  /** After the caption, such as `7.09M parameters each`. */
  parameters: string | null;
  /** Such as `× 12`. */
  times: string | null;
  /** One entry for each line. */
  summary: string[];
  guards: string[];
  /** The inferred shapes of its outputs, one entry for each line. */
  shapes: string[];
  /** A badge for a shape mismatch on it, or hidden inside it. */
  mismatch: string | null;
  /** Whether the review's call reaches none of its changes. */
  isUnreached: boolean;
  status: Status | null;
  label: string | null;
  fields: (Field & { stacked: boolean })[];
  /** How many more fields the inspector has. */
  moreFields: number;
  /** The changes that a closed frame hides. */
  within: Tally;
}

export const STATUS_LABELS: Record<Status, string> = {
  added: "Added",
  removed: "Removed",
  modified: "Modified",
  inputs: "Inputs changed",
  unresolved: "Unresolved",
};

export function statusLabel(status: Status, changes: Change[]): string {
  const rewired = changes.some((change) => change.reasons.includes("inputs"));
  return status === "modified" && rewired ? "Modified + inputs" : STATUS_LABELS[status];
}

const KIND_CAPTIONS: Partial<Record<Node["kind"], string>> = {
  input: "Input",
  output: "Output",
  parameter: "Parameter",
  buffer: "Buffer",
};

export function captionOf(node: Node): string {
  if (node.parent === null) return node.span.file;
  if (node.kind === "opaque") return "Not expanded";
  if (node.kind === "operation") return node.type.replace("torch.nn.functional.", "F.");
  const name = KIND_CAPTIONS[node.kind] ?? node.type.replace(/^[\w.]*\.(?=\w+$)/, "");
  return node.modifier ? `${name} · ${node.modifier}` : name;
}

/** A guard is a bare condition, or a phrase that starts with its own keyword, such as `for`. */
export function guardLabel(guard: string): string {
  return /^(if|for|while|with|except|try|match|case)\b/.test(guard) ? guard : `if ${guard}`;
}

export const ASSUMED = "The constructor's default. A caller may pass another.";

export const UNREACHED = "Not reached by this call";

// These match graph/tiles.css. Text is estimated generously, and ellipsis takes up the rest.
const HEAD_HEIGHT = 46;
const LINE_HEIGHT = 17;
const LINES_PADDING = 5;
const FIELDS_PADDING = 12;
const GLYPH_COLUMN = 47;
const INSET = 12;
const TOGGLE = 26;
const TITLE_LETTER = 7.6;
const SMALL_LETTER = 6.3;
const CODE_LETTER = 6.65;
const LAYER_WIDTH = 280;
const NARROWEST = 120;
const WIDEST = 400;
/** A few widths look deliberate, where many close ones look ragged. */
const WIDTH_STEP = 40;
const MOST_FIELDS = 3;
const MOST_GUARDS = 3;
const MOST_SHAPES = 3;
const MOST_SUMMARY_LINES = 3;

function fieldWidth(field: Face["fields"][number]): number {
  const lines = field.stacked
    ? [field.name, field.before, `→ ${field.after}`]
    : [describeField(field)];
  return Math.max(...lines.map((line) => line?.length ?? 0)) * CODE_LETTER + 2 * INSET;
}

/** Breaks after commas and arrows. The last line takes all that is left. */
function wrap(text: string, most: number): string[] {
  const room = (LAYER_WIDTH - GLYPH_COLUMN - INSET) / CODE_LETTER;
  const lines: string[] = [];
  for (const part of text.split(/(?<=[,→] )/).filter(Boolean)) {
    const last = lines.at(-1);
    const fits =
      last !== undefined && (lines.length === most || (last + part).trimEnd().length <= room);
    lines.push(fits ? lines.pop() + part : part);
  }
  return lines.map((line) => line.trimEnd());
}

export function faceOf(atlas: Atlas, tile: Tile, mode: Mode, open: boolean): Face {
  const node = nodeOf(tile, mode);
  const changes = atlas.changesOf(tile);
  const status = mode === "diff" ? tile.status : null;
  const fields = changes
    .filter((change) => change.status === "modified" && tile.status === "modified")
    .flatMap((change) => change.fields);
  const guards = node.guards.map(guardLabel);
  const times = node.repeat ?? (tile.copies > 1 ? tile.copies : null);
  const shapes = node.outputs.map(({ shape }) => `→ ${shapeLabel(shape)}`);
  const hidesMismatch = !open && atlas.holdsMismatch(tile);
  return {
    node,
    caption: captionOf(node),
    remark: node.assumed ? "default class" : null,
    parameters: node.parameters
      ? roughly(node.parameters, "parameter") + (tile.copies > 1 ? " each" : "")
      : null,
    times: times === null ? null : `× ${times}`,
    summary: wrap(node.calls ?? node.summary, node.kind === "module" ? 2 : MOST_SUMMARY_LINES),
    guards:
      guards.length > MOST_GUARDS
        ? [guards.slice(0, 1 - MOST_GUARDS).join(" · "), ...guards.slice(1 - MOST_GUARDS)]
        : guards,
    shapes:
      shapes.length > MOST_SHAPES
        ? [...shapes.slice(0, MOST_SHAPES - 1), `and ${shapes.length - MOST_SHAPES + 1} more`]
        : shapes,
    mismatch: atlas.mismatchAt(tile) ? "Mismatch" : hidesMismatch ? "Mismatch inside" : null,
    isUnreached: changes.length > 0 && changes.every((change) => change.reached === false),
    status,
    label: status && statusLabel(status, changes),
    fields: fields.slice(0, MOST_FIELDS).map((field) => ({
      ...field,
      stacked: fieldWidth({ ...field, stacked: false }) > WIDEST,
    })),
    moreFields: Math.max(fields.length - MOST_FIELDS, 0),
    within: mode === "diff" && !open ? atlas.tallyWithin(tile) : [],
  };
}

/** The size that holds the tile in every mode, so that all three share one layout. */
export function sizeOf(atlas: Atlas, tile: Tile, open: boolean): Size {
  const toggle = atlas.childrenOf(tile).length > 0 ? TOGGLE : 0;
  const sizes = (["diff", "before"] as const).map((mode) =>
    measure(faceOf(atlas, tile, mode, open), toggle),
  );
  return {
    width: Math.max(...sizes.map((size) => size.width)),
    height: Math.max(...sizes.map((size) => size.height)),
  };
}

function measure(face: Face, toggle: number): Size {
  const shapes = face.shapes.map((shape) => `${shape} inferred`);
  const lines = [
    ...face.summary,
    ...face.guards,
    ...shapes,
    ...(face.isUnreached ? [UNREACHED] : []),
  ];
  const label = face.label ?? face.mismatch;
  const badges = (label ? label.length * SMALL_LETTER + 34 : 0) + face.within.length * 36 + toggle;
  const times = face.times ? face.times.length * CODE_LETTER + 18 : 0;
  const names = Math.max(
    face.node.title.length * TITLE_LETTER + times,
    [face.caption, face.remark, face.parameters].filter(Boolean).join(" · ").length * SMALL_LETTER,
  );
  const longestLine = Math.max(0, ...lines.map((line) => line.length)) * CODE_LETTER;
  // Layers share one width, which keeps a stack of them calm. Only what a review needs widens it.
  const isLayer = face.node.kind === "layer" || face.node.kind === "module";
  const wanted = Math.max(
    isLayer ? LAYER_WIDTH : Math.min(GLYPH_COLUMN + longestLine + INSET, LAYER_WIDTH),
    GLYPH_COLUMN + names + badges + INSET,
    ...face.fields.map(fieldWidth),
  );
  const fieldLines =
    face.fields.reduce((sum, field) => sum + (field.stacked ? 3 : 1), 0) +
    Math.sign(face.moreFields);
  return {
    width: WIDTH_STEP * Math.ceil(clamp(wanted, NARROWEST, WIDEST) / WIDTH_STEP),
    height:
      HEAD_HEIGHT +
      (lines.length > 0 ? lines.length * LINE_HEIGHT + LINES_PADDING : 0) +
      (fieldLines > 0 ? fieldLines * LINE_HEIGHT + FIELDS_PADDING : 0),
  };
}
