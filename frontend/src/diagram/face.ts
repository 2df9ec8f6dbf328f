/** What a card says. */

import type { Change, Node, Status, Tile } from "../api/records";
import { fromDifference, plural, roughly, shapeLabel } from "../names";
import type { Atlas, Tally } from "./atlas";
import { captionOf, rangeOf, summaryOf } from "./captions";
import {
  callOf,
  cardRows,
  describeFailure,
  type Fault,
  faultOf,
  type ShownField,
  type TensorRow,
} from "./execution";
import { type Share, shareOf } from "./measures";
import { inletCount, outletsOf } from "./ports";
import { copiesShown, isOpen, type Presentation } from "./presentation";
import { type Mode, nodeOf } from "./sides";
import { isTooWide, wrap, wrapWords } from "./size";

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
  /** While an overlay is on. */
  share: Share | null;
  /** Above the share, on a capture: what it is in figures. */
  amount: string | null;
  /** One entry for each line. */
  summary: string[];
  guards: string[];
  /** The inferred shapes of its outputs, one entry for each line. */
  shapes: string[];
  /** The tensors that a recorded call took and gave. */
  tensors: TensorRow[];
  /** Says how many of its lines are left out. */
  undrawn: string | null;
  /** On it, or hidden inside it. */
  fault: Fault | null;
  /** What it raised, one entry for each line. */
  error: string[];
  /** Whether the review's call reaches none of its changes. */
  isUnreached: boolean;
  status: Status | null;
  label: string | null;
  fields: (ShownField & { stacked: boolean })[];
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

export const NOT_LOCATED = "Not located in this capture";

export const UNREACHED = "Not reached by this call";

const MOST_FIELDS = 3;
const MOST_GUARDS = 3;
const MOST_ERROR_LINES = 3;
const MOST_SHAPES = 3;
const MOST_SUMMARY_LINES = 3;

export function faceOf(
  atlas: Atlas,
  tile: Tile,
  mode: Mode,
  presentation: Presentation,
  undrawnLines = 0,
): Face {
  const node = nodeOf(tile, mode);
  const open = isOpen(atlas, tile, presentation);
  const changes = atlas.describedOn(tile);
  const status = mode === "diff" ? tile.status : null;
  const fields = changes
    .filter((change) => showsValues(atlas, tile, change))
    .flatMap((change) => change.fields)
    // A line may have new inputs in only some of its calls, as in all rounds of a loop but one.
    .filter(({ name }) => !(atlas.placed && name === "inputs"))
    // One side alone needs only its arguments: the card already has its type and its conditions.
    .filter(({ name }) => mode === "diff" || Object.hasOwn(node.arguments, name));
  const guards = [
    ...new Set((presentation.showsDecided ? node.guards : openGuards(node)).map(guardLabel)),
  ];
  const isFolded = copiesShown(tile, presentation) > 1;
  const run = atlas.runOf(tile);
  const { execution } = node;
  const shapes = execution ? [] : node.outputs.map(({ shape }) => `→ ${shapeLabel(shape)}`);
  const share = shareOf(atlas, tile, mode, presentation);
  const amount = execution && share && share.amount + (share.each ? ` · ${share.each} each` : "");
  const isWeighed = amount && presentation.overlay === "parameters";
  const summary = summaryOf(atlas, tile, mode, presentation);
  const label = status && statusLabel(status, atlas.placed ? [] : changes);
  return {
    node,
    title: isFolded ? rangeOf(node.title, nodeOf(run.at(-1) ?? tile, mode).title) : node.title,
    caption: [captionOf(node), !isFolded && callOf(node)].filter(Boolean).join(" · "),
    remark: node.assumed ? "default class" : null,
    parameters:
      node.parameters && !isWeighed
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
    share,
    amount,
    summary: wrap(summary, node.kind === "module" ? 2 : MOST_SUMMARY_LINES),
    guards:
      guards.length > MOST_GUARDS
        ? [guards.slice(0, 1 - MOST_GUARDS).join(" · "), ...guards.slice(1 - MOST_GUARDS)]
        : guards,
    shapes:
      shapes.length > MOST_SHAPES
        ? [...shapes.slice(0, MOST_SHAPES - 1), `and ${shapes.length - MOST_SHAPES + 1} more`]
        : shapes,
    tensors: open ? [] : cardRows(node, atlas.usualDtype),
    undrawn: undrawnLines > 0 ? `${plural(undrawnLines, "line")} not drawn` : null,
    fault: faultOf(atlas, tile, mode, open),
    error: execution?.error ? wrapWords(describeFailure(execution.error), MOST_ERROR_LINES) : [],
    isUnreached: changes.length > 0 && changes.every((change) => change.reached === false),
    status,
    label: label && label + (status === "unresolved" ? loneSide(tile) : ""),
    fields: fields
      .slice(0, MOST_FIELDS)
      .map(fromDifference)
      .map((field) => ({ ...field, stacked: isTooWide(field) })),
    moreFields: Math.max(fields.length - MOST_FIELDS, 0),
    within: mode === "diff" && !open ? atlas.tallyWithin(tile) : [],
  };
}

/** Between two captures, a call that is only given other tensors has old and new shapes too. */
function showsValues(atlas: Atlas, tile: Tile, { status, fields }: Change): boolean {
  const isResized = atlas.isCaptured && !fields.some(({ name }) => name === "inputs");
  return status === "inputs" ? isResized : status === "modified" && tile.status === status;
}

/** Unresolved counterparts look alike, so each says which revision it is from. */
function loneSide({ before, after }: Tile): string {
  return before && after ? "" : after ? " · new" : " · old";
}
