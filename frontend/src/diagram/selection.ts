/** The two-way mapping between what is selected on the graph and places in the code. */

import type { Span, Tile } from "../api/records";
import { minBy } from "../collections";
import type { Atlas } from "./atlas";
import { bothSides, isShown, type Mode, type Place, type Side, sideOf } from "./sides";

/** The navigator's change by index, and a tile if the reader has since picked one. */
export interface Selection {
  change?: number;
  tile?: string;
}

/** A position in a file. An unchanged line has a number on both sides. */
export interface Cursor {
  file: string;
  lines: Record<Side, number | null>;
  column: number;
}

export function selectedTile(atlas: Atlas, selection: Selection, mode: Mode): Tile | undefined {
  const picked = atlas.find(selection.tile);
  if (picked || selection.change === undefined) return picked;
  const tiles = atlas.tilesOf(selection.change);
  return tiles.find((tile) => isShown(tile, mode)) ?? tiles[0] ?? atlas.root;
}

/** The navigator's change, unless the reader has moved on to a tile that is not part of it. */
export function activeChange(atlas: Atlas, { change, tile }: Selection) {
  if (change === undefined) return undefined;
  const picked = atlas.find(tile);
  return !picked || atlas.changeIndexesOf(picked).includes(change)
    ? atlas.changes[change]
    : undefined;
}

export function selectTile(atlas: Atlas, current: Selection, tile: Tile): Selection {
  const changes = atlas.changeIndexesOf(tile);
  const stays = current.change !== undefined && changes.includes(current.change);
  return { tile: tile.id, change: stays ? current.change : (changes[0] ?? current.change) };
}

/** What the code pane marks for a selection. It scrolls to the first. */
export function placesOf(atlas: Atlas, selection: Selection, mode: Mode): Place[] {
  const change = activeChange(atlas, selection);
  const tile = selectedTile(atlas, selection, mode) ?? atlas.root;
  if (change?.before || change?.after) {
    return bothSides(sideOf(change, mode)).flatMap((side) => {
      const span = change[side];
      return span ? [{ side, span }] : [];
    });
  }
  const side = atlas.linesOf(sideOf(tile, mode));
  if (!side) return [];
  // A block inside a library's module has the project's line that made or called that module.
  const spans = atlas.lineage(tile).map((each) => spansOf(atlas, each, side));
  return (spans.findLast(({ length }) => length > 0) ?? []).map((span) => ({ side, span }));
}

function spansOf(atlas: Atlas, tile: Tile, side: Side): Span[] {
  const node = tile[side];
  const own = [node?.span, node?.callSpan].map((span) =>
    span && !tile.parent ? head(span) : span,
  );
  return [node?.execution?.error?.span, ...own].flatMap((span) =>
    span && !atlas.isOutside(span.file) ? [span] : [],
  );
}

/** The project's files that any tile has a line in. */
export function filesOf(atlas: Atlas): string[] {
  const spans = atlas.diagram.tiles.flatMap((tile) => spansOf(atlas, tile, sideOf(tile, "after")));
  return [...new Set(spans.map(({ file }) => file))];
}

/** The root's span is its whole class, of which only the first line stands for it. */
function head(span: Span): Span {
  return { ...span, endLine: span.line, endColumn: Number.MAX_SAFE_INTEGER };
}

/** The narrowest tile or change around the cursor, else the nearest on its line. */
export function selectAtCursor(atlas: Atlas, current: Selection, cursor: Cursor): Selection | null {
  const candidates: { place: Place; selection: Selection }[] = [];
  const add = (side: Side, span: Span | null | undefined, selection: () => Selection) => {
    const line = cursor.lines[side];
    if (span?.file === cursor.file && line !== null && span.line <= line && line <= span.endLine) {
      candidates.push({ place: { side, span }, selection: selection() });
    }
  };
  // A class that is used twice has two tiles for each span: stay near the current one.
  const here = selectedTile(atlas, current, "diff") ?? atlas.root;
  const lineage = new Set(atlas.lineage(here));
  const closeness = ({ tile }: Selection) => {
    const found = atlas.find(tile);
    return found ? atlas.lineage(found).filter((each) => lineage.has(each)).length : 0;
  };

  for (const side of bothSides("after")) {
    for (const tile of atlas.diagram.tiles) {
      const node = tile[side];
      if (!node || atlas.linesOf(side) !== side) continue;
      add(side, tile.parent ? node.span : head(node.span), () => selectTile(atlas, current, tile));
      if (tile.parent) add(side, node.callSpan, () => selectTile(atlas, current, tile));
      add(side, node.execution?.error?.span, () => selectTile(atlas, current, tile));
    }
    atlas.changes.forEach((change, index) => {
      add(side, change[side], () => ({ change: index }));
    });
  }
  candidates.sort((one, other) => closeness(other.selection) - closeness(one.selection));
  return minBy(candidates, ({ place }) => remoteness(place, cursor))?.selection ?? null;
}

function remoteness({ side, span }: Place, { lines, column }: Cursor): number {
  const [LINE, OUTSIDE] = [1e3, 1e9];
  const early = lines[side] === span.line ? span.column - column : 0;
  const late = lines[side] === span.endLine ? column - span.endColumn : 0;
  const extent = (span.endLine - span.line) * LINE + Math.min(span.endColumn, LINE) - span.column;
  return Math.max(early, late, 0) * OUTSIDE + extent;
}
