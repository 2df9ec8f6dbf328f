import type { ViewSearch } from "../address";
import type { Tile } from "../api/records";
import type { Atlas } from "./atlas";
import { Subset } from "./subset";

/** How much of a diagram the reader has asked to see. */
export interface Presentation {
  opened: Subset;
  /** The runs of copies that are drawn one by one, each by its first tile. */
  unfolded: Subset;
  /** What cards show their part of. */
  overlay: ViewSearch["overlay"];
  /** Whether cards also show the conditions that constants have decided. */
  showsDecided: boolean;
}

export const COMPACT: Presentation = {
  opened: Subset.none,
  unfolded: Subset.none,
  overlay: undefined,
  showsDecided: false,
};

export function isOpen(atlas: Atlas, tile: Tile, { opened }: Presentation): boolean {
  return atlas.isFrame(tile) && (tile === atlas.root || opened.has(tile.id));
}

/** How many neighbours a tile stands for, itself included. */
export function copiesShown(tile: Tile, { unfolded }: Presentation): number {
  return tile.copies > 1 && !unfolded.has(tile.id) ? tile.copies : 1;
}

/** The frames to open and the runs to unfold, for a tile to be on show. */
export function wayTo(atlas: Atlas, tile: Tile | undefined) {
  const frames = tile ? atlas.ancestors(tile) : [];
  return {
    frames: frames.slice(1).map(({ id }) => id),
    runs: tile ? [...frames, tile].flatMap(({ copyOf }) => copyOf ?? []) : [],
  };
}
