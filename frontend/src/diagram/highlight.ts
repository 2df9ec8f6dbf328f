/** What stands out around the selected tile: its own connections, or a traced path. */

import type { Link, Tile } from "../api/records";
import { groupBy } from "../collections";
import type { Figure, Line } from "./picture";
import type { Scene } from "./scene";
import type { Mode, Side } from "./sides";

export type Trace = "up" | "down" | "both";

export interface Highlight {
  /** The id of the figure that has the selection's outline. */
  selected: string | undefined;
  /** Whether a figure is off the traced path. */
  isQuiet: (figure: Figure) => boolean;
  emphasisOf: (line: Line) => "own" | "traced" | "quiet" | null;
}

export const NO_HIGHLIGHT: Highlight = {
  selected: undefined,
  isQuiet: () => false,
  emphasisOf: () => null,
};

export function highlightOf(
  scene: Scene,
  mode: Mode,
  tile: Tile | undefined,
  trace: Trace | undefined,
): Highlight {
  if (!tile) return NO_HIGHLIGHT;
  const { atlas } = scene;
  const selected = scene.standIn(tile.id);
  const inside = new Set(atlas.inside(selected).map(({ id }) => id));
  const isOwn = (link: Link) => inside.has(link.source) !== inside.has(link.target);
  if (!trace || selected === atlas.root) {
    const emphasisOf = ({ links }: Line) => (links.some(isOwn) ? "own" : null);
    return { ...NO_HIGHLIGHT, selected: selected.id, emphasisOf };
  }

  // Each revision is followed on its own, as a path through links of both may be in neither.
  const sides: Side[] = mode === "diff" ? ["before", "after"] : [mode];
  const directions = trace === "both" ? (["up", "down"] as const) : [trace];
  const traced = new Set(
    sides.flatMap((side) => {
      const flow = scene.flow.filter((link) => link[side]);
      return directions.flatMap((direction) => follow(flow, inside, direction));
    }),
  );
  const reached = new Set(inside);
  for (const end of [selected.id, ...[...traced].flatMap((link) => [link.source, link.target])]) {
    reached.add(end);
    let frame = atlas.find(end)?.parent;
    for (; frame && !reached.has(frame); frame = atlas.find(frame)?.parent) reached.add(frame);
  }
  return {
    selected: selected.id,
    isQuiet: (figure) => !reached.has(figure.tile.id),
    emphasisOf: ({ links }) => (links.some((link) => traced.has(link)) ? "traced" : "quiet"),
  };
}

/** Quietens all but the tiles that a search found, and the frames that hold them. */
export function withMatches(highlight: Highlight, scene: Scene, found: Tile[]): Highlight {
  const shown = found.map(({ id }) => scene.standIn(id));
  const lit = new Set(shown.flatMap((tile) => scene.atlas.lineage(tile)));
  return { ...highlight, isQuiet: ({ tile }) => !lit.has(tile), emphasisOf: () => "quiet" };
}

function follow(flow: Link[], start: ReadonlySet<string>, direction: "up" | "down"): Link[] {
  const [near, far] =
    direction === "up" ? (["target", "source"] as const) : (["source", "target"] as const);
  const onward = groupBy(flow, (link) => link[near]);
  const found: Link[] = [];
  // A set visits what is added to it on the way.
  const visited = new Set(start);
  for (const id of visited) {
    for (const link of onward.get(id) ?? []) {
      found.push(link);
      visited.add(link[far]);
    }
  }
  return found;
}
