/** What an overlay weighs the cards by. */

import type { Node, Tile } from "../api/records";
import { byteSize, compact, flopCount, roughly } from "../names";
import type { Atlas } from "./atlas";
import { COMPACT, copiesShown, type Presentation } from "./presentation";
import { type Mode, nodeOf, sideOf } from "./sides";

export type Measure = NonNullable<Presentation["overlay"]>;

interface Scale {
  name: string;
  /** After `of the`. */
  whole: string;
  /** The key that turns it on. */
  key: string;
  /** What it counts. */
  meaning: string;
  of: (node: Node) => number;
  spell: (amount: number) => string;
}

export const MEASURES: Record<Measure, Scale> = {
  parameters: {
    name: "Parameters",
    whole: "parameters",
    key: "p",
    meaning:
      "The values in a block's parameters, without buffers. A weight that is tied or used twice counts once in the total, and on each of its cards.",
    of: (node) => node.parameters ?? 0,
    spell: (amount) => roughly(amount, "parameter"),
  },
  flops: {
    name: "FLOPs",
    whole: "FLOPs",
    key: "l",
    meaning:
      "Matrix products, convolutions, attention and recurrent layers, in this forward call. A multiply-add is two. Norms, activations and other elementwise work count none.",
    of: (node) => node.execution?.flops ?? 0,
    spell: flopCount,
  },
  activations: {
    name: "Activation size",
    whole: "activation size",
    key: "z",
    meaning:
      "The bytes of the new tensors that each block gives. Views and in-place results count none. The total is their sum, and not the peak memory.",
    of: (node) => node.execution?.activationBytes ?? 0,
    spell: byteSize,
  },
};

function totalOf(atlas: Atlas, measure: Measure): number {
  return MEASURES[measure].of(nodeOf(atlas.root, "after"));
}

/** Such as `150 MB of activations`. */
export function describeTotal(atlas: Atlas, measure: Measure): string {
  const amount = MEASURES[measure].spell(totalOf(atlas, measure));
  return measure === "activations" ? `${amount} of activations` : amount;
}

/** Those of which the model has anything. */
export function measuresOf(atlas: Atlas): Measure[] {
  const all = Object.keys(MEASURES) as Measure[];
  return atlas.root.after ? all.filter((measure) => totalOf(atlas, measure) > 0) : [];
}

/** The overlay that an address asks for, if this graph has it. */
export function overlayOf(atlas: Atlas, wanted: Measure | undefined): Measure | undefined {
  return measuresOf(atlas).find((measure) => measure === wanted);
}

/** A tile's part of the whole, with all the copies that it stands for. */
export interface Share {
  fraction: number;
  /** Such as `92.1% for all 32`. */
  label: string;
  /** Such as `426 GFLOPs`. */
  amount: string;
  /** The same without the word `parameters`. */
  briefAmount: string;
  copies: number;
  /** Whether other cards count the same weights. */
  isShared: boolean;
  /** What each copy has, if there are several. */
  each: string | null;
  whole: string;
}

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });
const SMALLEST_SHARE = 0.001;

export function percent(fraction: number): string {
  return fraction < SMALLEST_SHARE
    ? `<${PERCENT.format(SMALLEST_SHARE)}`
    : PERCENT.format(Math.round(fraction / SMALLEST_SHARE) * SMALLEST_SHARE);
}

/** From one total to another, such as `+3.4 MB (21.4%)`. */
export function describeStep(old: number, now: number, spell: Scale["spell"]): string {
  const step = Math.abs(now - old);
  return `${now < old ? "−" : "+"}${spell(step)}${old > 0 ? ` (${percent(step / old)})` : ""}`;
}

export function shareOf(atlas: Atlas, tile: Tile, mode: Mode, view: Presentation): Share | null {
  const root = atlas.root[sideOf(tile, mode)];
  if (!view.overlay || !root || tile === atlas.root) return null;
  const { of, spell, whole } = MEASURES[view.overlay];
  const [own, total] = [of(nodeOf(tile, mode)), of(root)];
  if (!total || !own) return null;
  const isWeight = view.overlay === "parameters";
  const briefly = isWeight ? compact : spell;
  const copies = atlas
    .lineage(tile)
    .filter((each) => !(isWeight && isCalledAgain(atlas, each)))
    .reduce((count, each) => count * copiesShown(each, view), 1);
  // Copies that share their weights would add up to more than the model has.
  const amount = Math.min(own * copies, total);
  const isShared = isWeight && atlas.sharesWeights(tile);
  const remark = isShared ? ", shared" : copies > 1 ? ` for all ${copies}` : "";
  return {
    fraction: amount / total,
    label: percent(amount / total) + remark,
    amount: spell(amount),
    briefAmount: briefly(amount),
    copies,
    isShared,
    each: copies > 1 ? briefly(own) : null,
    whole,
  };
}

/** Whether its copies are further calls of one module, which bring no more weights. */
function isCalledAgain(atlas: Atlas, tile: Tile): boolean {
  return tile.copies > 1 && atlas.runOf(tile)[1]?.after?.path === tile.after?.path;
}

/** The cards that weigh anything, the heaviest first. A repeated one is there once, for all. */
export function rank(atlas: Atlas, overlay: Measure): { tile: Tile; share: Share }[] {
  const counted = new Set<string>();
  return atlas.diagram.tiles
    .filter((tile) => !atlas.isFrame(tile) && !atlas.isCopy(tile))
    .map((tile) => namesakeOf(atlas, tile, overlay))
    .flatMap((tile) => {
      const share = shareOf(atlas, tile, "after", { ...COMPACT, overlay });
      const holder = (overlay === "parameters" && tile.after?.path) || tile.id;
      if (!share || counted.has(holder)) return [];
      counted.add(holder);
      return { tile, share };
    })
    .sort((one, other) => other.share.fraction - one.share.fraction);
}

/** An operation that is all the weight of its module goes by that: `c_fc`, not `Matrix product`. */
function namesakeOf(atlas: Atlas, tile: Tile, measure: Measure): Tile {
  const { of } = MEASURES[measure];
  const [node, frame] = [nodeOf(tile, "after"), atlas.find(tile.parent ?? undefined)];
  if (node.kind !== "operation" || !frame || frame === atlas.root) return tile;
  return of(node) === of(nodeOf(frame, "after")) ? frame : tile;
}
