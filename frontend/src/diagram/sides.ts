import type { Node, Span, Tile } from "../api/records";

export type Side = "before" | "after";
export type Mode = Side | "diff";

/** A span, and the revision that its lines are counted in. */
export interface Place {
  side: Side;
  span: Span;
}

/** The side that a mode shows of a tile or change, or that it has if it lacks that one. */
export function sideOf(pair: Record<Side, unknown>, mode: Mode): Side {
  if (mode === "before") return pair.before ? "before" : "after";
  return pair.after ? "after" : "before";
}

export function nodeOf(tile: Tile, mode: Mode): Node {
  const node = tile[sideOf(tile, mode)];
  if (!node) throw new Error(`Tile ${tile.id} has no side`);
  return node;
}

export function isShown(pair: Record<Side, unknown>, mode: Mode): boolean {
  return mode === "diff" || Boolean(pair[mode]);
}

export function bothSides(first: Side): Side[] {
  return first === "after" ? ["after", "before"] : ["before", "after"];
}
