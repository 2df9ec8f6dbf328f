/** The cards that the reader has dragged, as an address spells them: `n4:120:-40,n9:0:60`. */

import { clamp } from "../collections";
import type { Moves, Point } from "../layout/types";
import type { Atlas } from "./atlas";

/** Keeps a mistyped address from drawing a frame that no screen could show. */
const FURTHEST = 20_000;

export function parseMoves(atlas: Atlas, text = ""): Moves {
  if (!text) return new Map();
  const ids = new Map(atlas.diagram.tiles.map(({ id }) => [encodeURIComponent(id), id]));
  return text.split(",").reduce<Moves>((moves, word) => {
    const [, name = "", x, y] = /^(.+):(-?\d+):(-?\d+)$/.exec(word) ?? [];
    const id = ids.get(name);
    return id === undefined ? moves : withMove(moves, id, { x: Number(x), y: Number(y) });
  }, new Map());
}

export function writeMoves(moves: Moves): string | undefined {
  const words = [...moves].map(([id, { x, y }]) => `${encodeURIComponent(id)}:${x}:${y}`);
  return words.join(",") || undefined;
}

/** The latest move comes last, so that this card makes way for the others. */
export function withMove(moves: Moves, id: string, by: Point): Moves {
  const [x = 0, y = 0] = [by.x, by.y].map((at) => clamp(Math.round(at), -FURTHEST, FURTHEST));
  const next = new Map(moves);
  next.delete(id);
  return x || y ? next.set(id, { x, y }) : next;
}
