/** The numbered ports of a card that takes or gives several tensors. */

import type { Link, Tile } from "../api/records";
import type { Atlas } from "./atlas";
import { type Mode, nodeOf, sideOf } from "./sides";

const WHOLE = "out";

export function inletCount(atlas: Atlas, tile: Tile): number {
  if (atlas.isFrame(tile)) return 0;
  return new Set(atlas.linksInto(tile).map((link) => link.targetPort)).size;
}

/** The parts of its result that are read, in order. None if it is only ever read whole. */
export function outletsOf(atlas: Atlas, tile: Tile): string[] {
  if (atlas.isFrame(tile)) return [];
  const names = new Set(atlas.linksFrom(tile).map((link) => link.sourcePort));
  if (names.size === 1 && names.has(WHOLE)) return [];
  return [...names].sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
}

export function inletLabel(port: number, count: number): string {
  return count > 1 ? `IN ${port}` : "IN";
}

/** The port that a link ends at in a mode, and the argument that it stands for. */
export function inletOf(target: Tile, link: Link, mode: Mode): { port: number; path: string } {
  const side = sideOf(link, mode);
  const port = (side === "before" ? link.oldTargetPort : null) ?? link.targetPort;
  return { port, path: nodeOf(target, side).inputs[port] || `argument ${port}` };
}

/** An item of a tuple keeps its own number. Other parts are numbered as they are listed. */
export function outletLabel(name: string, outlets: string[]): string {
  if (name === WHOLE) return "OUT";
  const parts = outlets.filter((each) => each !== WHOLE);
  const numbers = parts.map((part) => /^out\[(-?\d+)\]$/.exec(part)?.[1]);
  const index = parts.indexOf(name);
  return index < 0 ? "OUT" : `OUT ${numbers.every(Boolean) ? numbers[index] : index}`;
}

/** Such as `[1]`, to follow the name of the card that gives it. */
export function partOf(link: Link): string {
  return link.sourcePort.slice(WHOLE.length);
}
