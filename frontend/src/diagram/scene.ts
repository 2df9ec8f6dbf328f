/** What is on show in one presentation, as a problem for the layout. */

import type { Link, Status, Tile } from "../api/records";
import { ensure, need } from "../collections";
import type { Connection, Problem } from "../layout/types";
import type { Atlas } from "./atlas";
import { type Face, faceOf } from "./face";
import { bundlesInlets, outletsOf } from "./ports";
import { isOpen, type Presentation } from "./presentation";
import { isShown, type Mode } from "./sides";
import { sizeOf } from "./size";

export interface Scene extends Problem {
  atlas: Atlas;
  /** For each connection, the links that it stands for. */
  links: Link[][];
  /** The data flow with repeats folded, inside closed frames too. */
  flow: Link[];
  /** The tile on show for any tile: itself, the first of its run, or the frame that hides it. */
  standIn: (id: string) => Tile;
  face: (tile: Tile, mode: Mode) => Face;
}

export function buildScene(atlas: Atlas, presentation: Presentation): Scene {
  const faces = new Map<string, Face>();
  const face = (tile: Tile, mode: Mode) =>
    ensure(faces, `${mode} ${tile.id}`, () => faceOf(atlas, tile, mode, presentation));
  const originals = originalsOf(atlas, presentation);
  const standIns = new Map<string, Tile>();
  const boxes: Scene["boxes"] = [];
  for (const tile of atlas.diagram.tiles) {
    const original = originals.get(tile.id);
    const frame = tile.parent === null ? undefined : need(standIns, tile.parent);
    if (original) {
      standIns.set(tile.id, need(standIns, original.id));
    } else if (frame && !isOpen(atlas, frame, presentation)) {
      standIns.set(tile.id, frame);
    } else {
      standIns.set(tile.id, tile);
      const shown = face(tile, "diff");
      boxes.push({
        id: tile.id,
        parent: tile.parent,
        open: isOpen(atlas, tile, presentation),
        outlets: shown.outlets,
        // It has room for every mode, so that all three share one layout.
        ...sizeOf([shown, face(tile, "before")]),
      });
    }
  }

  const flow = atlas.diagram.links
    .filter((link) => !originals.has(link.target))
    .map((link) => {
      const source = originals.get(link.source)?.id;
      return source === undefined ? link : { ...link, source };
    });
  const standIn = (id: string) => need(standIns, id);
  return { atlas, boxes, ...connect(atlas, flow, standIn), flow, standIn, face };
}

/** For each tile of a folded copy, its like in the first of the run. */
function originalsOf(atlas: Atlas, { unfolded }: Presentation): Map<string, Tile> {
  const originals = new Map<string, Tile>();
  for (const tile of atlas.diagram.tiles) {
    const first = atlas.find(tile.copyOf ?? undefined);
    if (!first || unfolded.has(first.id) || originals.has(tile.id)) continue;
    const likes = atlas.inside(first);
    atlas.inside(tile).forEach(({ id }, index) => {
      const like = likes[index] ?? first;
      originals.set(id, originals.get(like.id) ?? like);
    });
  }
  return originals;
}

function connect(atlas: Atlas, flow: Link[], standIn: Scene["standIn"]) {
  const merged = new Map<string, { connection: Connection; links: Link[] }>();
  const outlets = new Map<Tile, string[]>();
  const bundled = new Map<Tile, boolean>();
  for (const link of flow) {
    const [source, target] = [standIn(link.source), standIn(link.target)];
    const isFrame = atlas.isFrame(target);
    if (source === target && isFrame) continue;
    // A closed frame takes a value once, whichever ports read it inside.
    const port = isFrame ? 0 : link.targetPort;
    const isBundled = ensure(bundled, target, () => bundlesInlets(atlas, target));
    const index = ensure(outlets, source, () => outletsOf(atlas, source)).indexOf(link.sourcePort);
    const outlet = index < 0 ? undefined : index;
    const { connection, links } = ensure(
      merged,
      JSON.stringify([source.id, outlet, target.id, isBundled || port]),
      () => ({
        connection: { source: source.id, outlet, target: target.id, port, sides: 0 },
        links: [],
      }),
    );
    connection.sides |= Number(link.before) | (Number(link.after) << 1);
    links.push(link);
  }
  const all = [...merged.values()];
  return { connections: all.map((each) => each.connection), links: all.map((each) => each.links) };
}

export type Look = Status | "plain";

/** How to draw a stretch of line that these links share. If both sides use it, it is no change. */
export function lookOf(links: Link[], mode: Mode): Look | "hidden" {
  if (!links.some((link) => isShown(link, mode))) return "hidden";
  if (mode !== "diff") return "plain";
  if (links.some((link) => link.before) && links.some((link) => link.after)) return "plain";
  const confirmed = links.find((link) => link.status !== "unresolved");
  return confirmed ? (confirmed.status ?? "plain") : "unresolved";
}
