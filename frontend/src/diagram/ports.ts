/** The numbered ports of a card that takes or gives several tensors. */

import type { Link, Tile } from "../api/records";
import type { Atlas } from "./atlas";
import { rowLabel } from "./execution";
import { type Mode, nodeOf, type Side, sideOf } from "./sides";

const WHOLE = "out";

export function inletCount(atlas: Atlas, tile: Tile): number {
  if (atlas.isFrame(tile)) return 0;
  return new Set(atlas.linksInto(tile).map((link) => link.targetPort)).size;
}

const MOST_SEPARATE_INLETS = 6;

/** Whether all that comes from one block shares a line, as the cached keys of 32 layers must. */
export function bundlesInlets(atlas: Atlas, tile: Tile): boolean {
  return atlas.isCaptured && inletCount(atlas, tile) > MOST_SEPARATE_INLETS;
}

/** The label and the argument paths of the ports that one line ends at, such as `IN 1–64`. */
export function bundleOf(target: Tile, links: Link[], mode: Mode) {
  const inlets = links.map((link) => inletOf(target, link, mode));
  inlets.sort((one, other) => one.port - other.port);
  const [first, last] = [inlets[0], inlets.at(-1)];
  if (!first || !last || first.port === last.port) return undefined;
  const isUnbroken = new Set(inlets.map(({ port }) => port)).size > last.port - first.port;
  return {
    label: `IN ${first.port}${isUnbroken ? "–" : "…"}${last.port}`,
    path: `${first.path} … ${last.path}`,
  };
}

/** The parts of its result that are read, in order. None if it is only ever read whole. */
export function outletsOf(atlas: Atlas, tile: Tile): string[] {
  if (atlas.isFrame(tile)) return [];
  const names = new Set(atlas.linksFrom(tile).map((link) => link.sourcePort));
  const { execution, outputs } = nodeOf(tile, "after");
  if (names.size === 1 && (names.has(WHOLE) || (execution && outputs.length === 1))) return [];
  const rows = new Map(execution ? outputs.map(({ name }, row) => [name, row]) : []);
  return [...names].sort(
    (one, other) =>
      (rows.get(one) ?? 0) - (rows.get(other) ?? 0) ||
      one.localeCompare(other, "en", { numeric: true }),
  );
}

export function inletLabel(port: number, count: number): string {
  return rowLabel("IN", port, count);
}

/** The port that a link ends at in a mode, and the argument that it stands for. */
export function inletOf(target: Tile, link: Link, mode: Mode): { port: number; path: string } {
  const side = sideOf(link, mode);
  const port = (side === "before" ? link.oldTargetPort : null) ?? link.targetPort;
  const { inputs, execution } = nodeOf(target, side);
  return { port, path: inputs[port] || execution?.operands[port]?.name || `argument ${port}` };
}

/** An item of a tuple keeps its own number. Other parts are numbered as their side lists them. */
export function outletLabel(atlas: Atlas, tile: Tile, name: string, mode: Mode): string {
  const { execution, outputs } = nodeOf(tile, mode);
  const row = execution ? outputs.findIndex((port) => port.name === name) : -1;
  if (row >= 0) return rowLabel("OUT", row, outputs.length);
  if (name === WHOLE) return "OUT";
  const indices = (part: string) => /^out((?:\[-?\d+\])+)$/.exec(part)?.[1];
  const links = atlas.linksFrom(tile);
  const isRead = (part: string, side: Side) =>
    links.some((link) => link.sourcePort === part && link[side]);
  const side = mode !== "before" && isRead(name, "after") ? "after" : "before";
  const parts = outletsOf(atlas, tile).filter((part) => part !== WHOLE && isRead(part, side));
  const number = parts.every(indices) && indices(name)?.slice(1, -1).replaceAll("][", ".");
  return `OUT ${number || parts.indexOf(name)}`;
}

/** Such as `[1]`, to follow the name of the card that gives it. */
export function partOf(link: Link): string {
  return link.sourcePort.slice(WHOLE.length);
}
