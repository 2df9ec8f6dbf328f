import type { Node, Tile } from "../api/records";
import { dtypeLabel } from "../names";
import { matchesWords } from "../search";
import { type Atlas, siteOf } from "./atlas";
import { STATUS_LABELS } from "./face";
import { isShown, type Mode, nodeOf } from "./sides";

/** The modules and weights, each repeated one once. */
export function namedTiles(atlas: Atlas, mode: Mode): Tile[] {
  return atlas.diagram.tiles.filter(
    (tile) => !atlas.isCopy(tile) && isShown(tile, mode) && nodeOf(tile, mode).path,
  );
}

/** What a recorded call is found by, such as `failed`, `aten.addmm`, `1x128x768` or `float16`. */
function recordOf({ execution, outputs }: Node): string[] {
  if (!execution) return [];
  const { status, error, operators, aliases } = execution;
  const tensors = outputs.map(({ shape, dtype }) => `${shape.join("x")} ${dtypeLabel(dtype)}`);
  return [status === "ran" ? "" : status, error?.type ?? "", ...operators, ...aliases, ...tensors];
}

/** The tiles that have every word, closed away or not: first by name, then by anything else. */
export function findTiles(atlas: Atlas, mode: Mode, query: string): Tile[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const ranks: [Tile[], Tile[], Tile[]] = [[], [], []];
  /** The places in the source that the first of a run has answered for. */
  const answered = new Set<string>();
  for (const tile of atlas.diagram.tiles) {
    if (!isShown(tile, mode)) continue;
    const node = nodeOf(tile, mode);
    const status = mode === "diff" && tile.status ? STATUS_LABELS[tile.status] : "";
    const path = node.path ?? `${nodeOf(atlas.find(tile.parent ?? "") ?? tile, mode).path}.`;
    const details = [
      node.type,
      node.family,
      node.summary,
      node.calls,
      status,
      ...node.guards,
      ...recordOf(node),
    ];
    // The name of a module is in the path of all that it holds, which are not what is meant.
    const own = [node.title, ...details].join(" ");
    const isNamed = wanted.split(/\s+/).some((word) => matchesWords(own, word));
    const isAddressed = node.path?.toLowerCase().endsWith(wanted) ?? false;
    if (!isAddressed && !(isNamed && matchesWords(`${path} ${own}`, wanted))) continue;
    const site = siteOf(node);
    if (!atlas.isCopy(tile)) answered.add(site);
    else if (answered.has(site)) continue;
    const isExact = isAddressed || node.title.toLowerCase() === wanted;
    ranks[isExact ? 0 : matchesWords(node.title, wanted) ? 1 : 2].push(tile);
  }
  return ranks.flat();
}
