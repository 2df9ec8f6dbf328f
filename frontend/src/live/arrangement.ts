/** The part of a view that a team shares: open frames, unfolded repeats and dragged cards. */

import type { ViewSearch } from "../address";
import type { Atlas } from "../diagram/atlas";
import { parseMoves, writeMoves } from "../diagram/moves";
import { wayTo } from "../diagram/presentation";
import { Subset } from "../diagram/subset";

export type Arrangement = Record<"open" | "unfold" | "move", string>;

export const PLAIN: Arrangement = { open: "", unfold: "", move: "" };

/** In one spelling, with what an address leaves out because its selected tile implies it. */
export function arrangementOf(atlas: Atlas, view: ViewSearch): Arrangement {
  const { frames, runs } = wayTo(atlas, atlas.find(view.tile));
  const ids = atlas.diagram.tiles.map(({ id }) => id);
  return {
    open: Subset.parse(view.open).with(frames).among(ids).write() ?? "",
    unfold: Subset.parse(view.unfold).with(runs).among(ids).write() ?? "",
    move: writeMoves(parseMoves(atlas, view.move)) ?? "",
  };
}

export function isSameArrangement(atlas: Atlas, ...views: [ViewSearch, ViewSearch]): boolean {
  const [one, other] = views.map((view) => JSON.stringify(arrangementOf(atlas, view)));
  return one === other;
}

/**
 * An arrangement in other names of the same tiles.
 * `names` is from the present name of each tile to its other one.
 */
export function renamed(view: ViewSearch, names: ReadonlyMap<string, string>): ViewSearch {
  const words = new Map(
    [...names].map(([from, to]) => [encodeURIComponent(from), encodeURIComponent(to)]),
  );
  const rename = (text = "") =>
    text
      .split(",")
      .flatMap((item) => {
        const [word = "", ...place] = item.split(":");
        const name = word === "*" ? word : words.get(word);
        return name ? [name, ...place].join(":") : [];
      })
      .join(",") || undefined;
  const { open, unfold, move, tile = "" } = view;
  return {
    ...view,
    arranged: undefined,
    tile: names.get(tile),
    open: rename(open),
    unfold: rename(unfold),
    move: rename(move),
  };
}
