/** What is on show in one presentation, as a problem for the layout. */

import type { Link, Status, Tile } from "../api/records";
import { ensure, groupBy, need } from "../collections";
import type { Connection, Problem } from "../layout/types";
import type { Atlas } from "./atlas";
import { leftOut } from "./crowding";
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
  const originals = originalsOf(atlas, presentation);
  const standIns = new Map<string, Tile>();
  const onShow: Tile[] = [];
  for (const tile of atlas.diagram.tiles) {
    const original = originals.get(tile.id);
    const frame = tile.parent === null ? undefined : need(standIns, tile.parent);
    if (original) {
      standIns.set(tile.id, need(standIns, original.id));
    } else if (frame && !isOpen(atlas, frame, presentation)) {
      standIns.set(tile.id, frame);
    } else {
      standIns.set(tile.id, tile);
      onShow.push(tile);
    }
  }

  const flow = atlas.diagram.links
    .filter((link) => !originals.has(link.target))
    .map((link) => {
      const source = originals.get(link.source)?.id;
      return source === undefined ? link : { ...link, source };
    });
  const standIn = (id: string) => need(standIns, id);
  const { undrawn, ...connected } = connect(atlas, flow, standIn);
  const faces = new Map<string, Face>();
  const face = (tile: Tile, mode: Mode) =>
    ensure(faces, `${mode} ${tile.id}`, () =>
      faceOf(atlas, tile, mode, presentation, undrawn.get(tile.id)?.length),
    );
  const boxes = onShow.map((tile) => {
    const shown = face(tile, "diff");
    return {
      id: tile.id,
      parent: tile.parent,
      open: isOpen(atlas, tile, presentation),
      outlets: shown.outlets,
      // It has room for every mode, so that all three share one layout.
      ...sizeOf([shown, face(tile, "before")]),
    };
  });
  return { atlas, boxes, ...connected, flow, standIn, face };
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
  const outlets = new Map<Tile, Map<string, number>>();
  const bundled = new Map<Tile, boolean>();
  for (const link of flow) {
    const [source, target] = [standIn(link.source), standIn(link.target)];
    const isFrame = atlas.isFrame(target);
    if (source === target && isFrame) continue;
    // A closed frame takes a value once, whichever ports read it inside.
    const port = isFrame ? 0 : link.targetPort;
    const isBundled = ensure(bundled, target, () => bundlesInlets(atlas, target));
    const places = () => new Map(outletsOf(atlas, source).map((name, index) => [name, index]));
    const outlet = ensure(outlets, source, places).get(link.sourcePort);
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
  const omitted = leftOut(atlas.isCaptured ? all.map((each) => each.connection) : []);
  const drawn = all.filter(({ connection }) => !omitted.has(connection));
  const looseEnds = [...omitted].flatMap(({ source, target }) => [source, target]);
  return {
    connections: drawn.map((each) => each.connection),
    links: drawn.map((each) => each.links),
    undrawn: groupBy(looseEnds, (id) => id),
  };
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
