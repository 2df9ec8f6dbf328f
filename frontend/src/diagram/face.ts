/** What a card says. */

import type { Change, Field, Node, Status, Tile } from "../api/records";
import { roughly, shapeLabel } from "../names";
import type { Atlas, Tally } from "./atlas";
import { captionOf, rangeOf, summaryOf } from "./captions";
import { inletCount, outletsOf } from "./ports";
import { copiesShown, isOpen, type Presentation } from "./presentation";
import { type Mode, nodeOf, sideOf } from "./sides";
import { isTooWide, wrap } from "./size";

export interface Face {
  node: Node;
  /** The node's, or the range that a folded tile stands for, such as `layers[0–31]`. */
  title: string;
  caption: string;
  /** After the caption, if the class is only what the constructor uses by default. */
  remark: string | null;
  /** After the caption, such as `7.09M parameters each`. */
  parameters: string | null;
  /** After the title, for a loop of unknown length: `× config.depth`. */
  times: string | null;
  /** On one of several identical neighbours: `× 12` while they are folded, else `3 of 12`. */
  run: { label: string; length: number; isFolded: boolean } | null;
  /** Whether it has an inside that can be opened and closed. */
  isFoldable: boolean;
  /** How many ports the row above its head has. With one or none, there is no row. */
  inlets: number;
  /** How many ports the row at its foot has. */
  outlets: number;
  /** Its part of the model's parameters, folded copies included, while the overlay is on. */
  share: { fraction: number; label: string } | null;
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

/** A guard is a bare condition, or a phrase that starts with its own keyword, such as `for`. */
export function guardLabel(guard: string): string {
  return /^(if|for|while|with|except|try|match|case)\b/.test(guard) ? guard : `if ${guard}`;
}

/** The conditions that may yet go either way. */
export function openGuards({ guards, decidedGuards }: Node): string[] {
  return guards.filter((guard) => !decidedGuards.includes(guard));
}

export const ASSUMED = "The constructor's default. A caller may pass another.";

export const UNREACHED = "Not reached by this call";

const MOST_FIELDS = 3;
const MOST_GUARDS = 3;
const MOST_SHAPES = 3;
const MOST_SUMMARY_LINES = 3;

export function faceOf(atlas: Atlas, tile: Tile, mode: Mode, presentation: Presentation): Face {
  const node = nodeOf(tile, mode);
  const open = isOpen(atlas, tile, presentation);
  const changes = atlas.changesOf(tile);
  const status = mode === "diff" ? tile.status : null;
  const fields = changes
    .filter((change) => change.status === "modified" && tile.status === "modified")
    .flatMap((change) => change.fields)
    // One side alone needs only its arguments: the card already has its type and its conditions.
    .filter(({ name }) => mode === "diff" || Object.hasOwn(node.arguments, name));
  const guards = [
    ...new Set((presentation.showsDecided ? node.guards : openGuards(node)).map(guardLabel)),
  ];
  const isFolded = copiesShown(tile, presentation) > 1;
  const run = atlas.runOf(tile);
  const shapes = node.outputs.map(({ shape }) => `→ ${shapeLabel(shape)}`);
  const hidesMismatch = !open && atlas.holdsMismatch(tile);
  const summary = summaryOf(atlas, tile, mode, presentation);
  return {
    node,
    title: isFolded ? rangeOf(node.title, nodeOf(run.at(-1) ?? tile, mode).title) : node.title,
    caption: captionOf(node),
    remark: node.assumed ? "default class" : null,
    parameters: node.parameters
      ? roughly(node.parameters, node.kind === "parameter" ? "value" : "parameter") +
        (isFolded ? " each" : "")
      : null,
    times: node.repeat && `× ${node.repeat}`,
    run:
      run.length > 1
        ? {
            label: isFolded ? `× ${run.length}` : `${run.indexOf(tile) + 1} of ${run.length}`,
            length: run.length,
            isFolded,
          }
        : null,
    isFoldable: tile !== atlas.root && atlas.isFrame(tile),
    inlets: inletCount(atlas, tile),
    outlets: outletsOf(atlas, tile).length,
    share: presentation.showsShares ? shareOf(atlas, tile, mode, presentation) : null,
    summary: wrap(summary, node.kind === "module" ? 2 : MOST_SUMMARY_LINES),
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
    label: status && statusLabel(status, changes) + (status === "unresolved" ? loneSide(tile) : ""),
    fields: fields.slice(0, MOST_FIELDS).map((field) => ({ ...field, stacked: isTooWide(field) })),
    moreFields: Math.max(fields.length - MOST_FIELDS, 0),
    within: mode === "diff" && !open ? atlas.tallyWithin(tile) : [],
  };
}

/** Unresolved counterparts look alike, so each says which revision it is from. */
function loneSide({ before, after }: Tile): string {
  return before && after ? "" : after ? " · new" : " · old";
}

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });
const SMALLEST_SHARE = 0.001;

function shareOf(atlas: Atlas, tile: Tile, mode: Mode, presentation: Presentation): Face["share"] {
  const total = atlas.root[sideOf(tile, mode)]?.parameters;
  const own = nodeOf(tile, mode).parameters;
  if (!total || !own || tile === atlas.root) return null;
  const lineage = atlas.lineage(tile);
  const copies = lineage.reduce((count, each) => count * copiesShown(each, presentation), 1);
  // Copies that share their weights would add up to more than the model has.
  const fraction = Math.min((own * copies) / total, 1);
  const percent =
    fraction < SMALLEST_SHARE
      ? `<${PERCENT.format(SMALLEST_SHARE)}`
      : PERCENT.format(Math.round(fraction / SMALLEST_SHARE) * SMALLEST_SHARE);
  const remark = atlas.sharesWeights(tile) ? ", shared" : copies > 1 ? ` for all ${copies}` : "";
  return { fraction, label: percent + remark };
}
