import type { Diagram } from "../api/records";
import { need } from "../collections";
import { nodeOf } from "./sides";

/**
 * The unfolded diagram, with tiles named by what they are: `blocks.0.mlp`, or `blocks.0.Add~2` for
 * the second addition there. The server counts them, so one inserted operation would make every id
 * in an address stand for another tile. A live graph has `given` names, by the server's ids.
 */
export function withStableIds(folded: Diagram, given: Record<string, string> = {}): Diagram {
  const { tiles, links, changeTiles } = folded.unfolded ?? folded;
  const names = new Map<string, string>();
  const uses = new Map<string, number>();
  const nameOf = (id: string) => need(names, id);
  const renamed = tiles.map((tile) => {
    const { path, title } = nodeOf(tile, "after");
    const parent = tile.parent === null ? null : nameOf(tile.parent);
    const own = path || `${parent === "." ? "" : `${parent}.`}${title}`;
    // A tilde is kept for the count, and a lone star means "all" in an address.
    const stem =
      parent === null ? "." : `${tile.after ? "" : "old."}${own}`.replace(/[\s~]|^\*$/g, "-");
    const count = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, count);
    const id = given[tile.id] ?? (count > 1 ? `${stem}~${count}` : stem);
    names.set(tile.id, id);
    return { ...tile, id, parent, copyOf: tile.copyOf && nameOf(tile.copyOf) };
  });
  return {
    tiles: renamed,
    links: links.map((link) => ({
      ...link,
      source: nameOf(link.source),
      target: nameOf(link.target),
    })),
    changeTiles: changeTiles.map((ids) => ids.map(nameOf)),
    unfolded: null,
  };
}
