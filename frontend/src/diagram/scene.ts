/** What is on show when certain frames are open, as a problem for the layout. */

import type { Link, Status, Tile } from "../api/records";
import { ensure, need } from "../collections";
import type { Connection, Problem } from "../layout/types";
import type { Atlas } from "./atlas";
import { sizeOf } from "./face";
import { isShown, type Mode } from "./sides";

export interface Scene extends Problem {
  /** For each connection, the links that it stands for. */
  links: Link[][];
}

export function buildScene(atlas: Atlas, opened: ReadonlySet<string>): Scene {
  const scene: Scene = { boxes: [], connections: [], links: [] };
  const isOpen = (tile: Tile) =>
    (tile === atlas.root || opened.has(tile.id)) && atlas.childrenOf(tile).length > 0;
  /** The tile that stands for each tile: itself, or the closed frame that hides it. */
  const standIns = new Map<string, Tile>();
  for (const tile of atlas.diagram.tiles) {
    const frame = tile.parent === null ? undefined : need(standIns, tile.parent);
    if (frame && !isOpen(frame)) {
      standIns.set(tile.id, frame);
      continue;
    }
    standIns.set(tile.id, tile);
    const open = isOpen(tile);
    scene.boxes.push({ id: tile.id, parent: tile.parent, open, ...sizeOf(atlas, tile, open) });
  }

  const merged = new Map<string, { connection: Connection; links: Link[] }>();
  for (const link of atlas.diagram.links) {
    const [source, target] = [need(standIns, link.source), need(standIns, link.target)];
    const isFrame = atlas.childrenOf(target).length > 0;
    if (source === target && isFrame) continue;
    // A closed frame takes a value once, whichever ports read it inside.
    const port = isFrame ? 0 : link.targetPort;
    const { connection, links } = ensure(
      merged,
      JSON.stringify([source.id, target.id, port]),
      () => ({
        connection: { source: source.id, target: target.id, port, sides: 0 },
        links: [],
      }),
    );
    connection.sides |= Number(link.before) | (Number(link.after) << 1);
    links.push(link);
  }
  for (const { connection, links } of merged.values()) {
    scene.connections.push(connection);
    scene.links.push(links);
  }
  return scene;
}

/** How to draw a stretch of line that these links share. If both sides use it, it is no change. */
export function lookOf(links: Link[], mode: Mode): Status | "plain" | "hidden" {
  if (!links.some((link) => isShown(link, mode))) return "hidden";
  if (mode !== "diff") return "plain";
  if (links.some((link) => link.before) && links.some((link) => link.after)) return "plain";
  const confirmed = links.find((link) => link.status !== "unresolved");
  return confirmed ? (confirmed.status ?? "plain") : "unresolved";
}
