/** A scene that is laid out, as one mode shows it. Cards, overview and export all draw this. */

import type { Link, Status, Tile } from "../api/records";
import { ensure, need } from "../collections";
import { wirePath } from "../layout/path";
import { outletPlaces } from "../layout/ports";
import type { Box, Layout, Point, Rect, Shelf } from "../layout/types";
import type { Fault } from "./execution";
import type { Face } from "./face";
import { bundleOf, inletLabel, inletOf, outletLabel, outletsOf } from "./ports";
import { type Look, lookOf, type Scene } from "./scene";
import { isShown, type Mode, nodeOf } from "./sides";

export interface Picture {
  mode: Mode;
  bounds: Rect;
  /** A frame before what it holds. */
  figures: Figure[];
  /** From the lowest to the topmost. They lie above open frames and below cards. */
  lines: Line[];
  /** Above the blocks that no tensor reaches. The point is the start of the baseline. */
  labels: (Point & { text: string })[];
  /** The largest share of any card, which has the full bar from afar. */
  heaviest: number;
}

/** A card, or an open frame. */
export interface Figure {
  tile: Tile;
  face: Face;
  /** For an open frame, the size that its header needs. */
  box: Box;
  rect: Rect;
  depth: number;
  /** Its own change, or what those hidden in it amount to. */
  change: Status | null;
  /** An error comes before a change, and a change before an interruption. */
  outline: Status | Fault["status"] | null;
  ports: Port[];
}

export interface Port {
  edge: "top" | "bottom";
  /** Of its middle, from the card's left edge. */
  x: number;
  /** Shortened to the number, or to nothing, where ports are crowded. */
  label: string;
  /** The full argument path. */
  path: string;
}

export interface Line {
  id: number;
  points: Point[];
  path: string;
  /** Where its arrowhead is, if it ends at a block. */
  tip: Point | undefined;
  look: Look;
  /** Those that run along it and that the mode shows. */
  links: Link[];
}

export function pictureOf(scene: Scene, layout: Layout, mode: Mode): Picture {
  const { atlas } = scene;
  const lines: Line[] = [];
  const arrivals = new Map<string, { x: number; link: Link; links: Link[] }[]>();
  for (const { points, connections, arrives } of layout.wires) {
    const links = connections.flatMap((index) => scene.links[index] ?? []);
    const look = lookOf(links, mode);
    if (look === "hidden") continue;
    const tip = arrives ? points.at(-1) : undefined;
    const shown = links.filter((link) => isShown(link, mode));
    lines.push({ id: lines.length, points, path: wirePath(points), tip, look, links: shown });
    const [link] = shown;
    if (tip && link) ensure(arrivals, link.target, () => []).push({ x: tip.x, link, links: shown });
  }
  // Where lines fork from one point, the change lies beneath what stays.
  lines.sort((one, other) => Number(one.look === "plain") - Number(other.look === "plain"));

  const depths = new Map<string | null, number>([[null, -1]]);
  const figures = scene.boxes.flatMap((box): Figure[] => {
    const depth = need(depths, box.parent) + 1;
    depths.set(box.id, depth);
    const tile = scene.standIn(box.id);
    if (!isShown(tile, mode)) return [];
    const [face, rect] = [scene.face(tile, mode), need(layout.rects, box.id)];
    const inlets = (face.inlets > 1 ? (arrivals.get(box.id) ?? []) : []).map(
      ({ x, link, links }) => {
        const { port, path } = inletOf(tile, link, mode);
        const single = { label: inletLabel(port, face.inlets), path };
        return { x: x - rect.x, ...(bundleOf(tile, links, mode) ?? single) };
      },
    );
    const names = face.outlets > 0 ? outletsOf(atlas, tile) : [];
    const read = new Set(
      atlas.linksFrom(tile).flatMap((link) => (isShown(link, mode) ? link.sourcePort : [])),
    );
    const outlets = outletPlaces(rect.width, names.length).flatMap((x, index) => {
      const path = names[index] ?? "";
      return read.has(path) ? { x, label: outletLabel(atlas, tile, path, mode), path } : [];
    });
    const ports = [...fitPorts(inlets, "top"), ...fitPorts(outlets, "bottom")];
    const [change, fault] = [changeOf(face), face.fault?.status ?? null];
    const outline = fault === "error" ? fault : (change ?? fault);
    return [{ tile, face, box, rect, depth, change, outline, ports }];
  });

  const labels = layout.shelves
    .map((shelf) => ({ x: shelf.x + 2, y: shelf.y + 15, text: shelfLabel(scene, shelf, mode) }))
    .filter(({ text }) => text);
  const heaviest = figures.reduce(
    (most, { box, face }) => Math.max(most, box.open ? 0 : (face.share?.fraction ?? 0)),
    0,
  );
  return { mode, bounds: need(layout.rects, atlas.root.id), figures, lines, labels, heaviest };
}

/** A closed frame with an addition inside was not itself added: it reads as modified. */
function changeOf({ status, within }: Face): Status | null {
  const statuses = within.map(([each]) => each);
  const isEdited = statuses.some((each) => each !== "inputs" && each !== "unresolved");
  return status ?? (isEdited ? "modified" : (statuses[0] ?? null));
}

const PORT_LETTER = 5.6;

function fitPorts(ports: Omit<Port, "edge">[], edge: Port["edge"]): Port[] {
  const places = ports.map(({ x }) => x).sort((one, other) => one - other);
  const room = Math.min(...places.slice(1).map((x, index) => x - (places[index] ?? 0)));
  const spellings = [(label: string) => label, (label: string) => label.replace(/^\w+ /, "")];
  const spell = spellings.find((each) =>
    ports.every(({ label }) => each(label).length * PORT_LETTER + 2 <= room),
  );
  return ports.map((port) => ({ ...port, edge, label: spell?.(port.label) ?? "" }));
}

function shelfLabel({ atlas, standIn, face }: Scene, shelf: Shelf, mode: Mode): string {
  const tiles = shelf.boxes.map(standIn).filter((tile) => isShown(tile, mode));
  if (tiles.length === 0) return "";
  if (tiles.some((tile) => face(tile, mode).undrawn)) return "No lines drawn";
  const isUncalled = tiles
    .map((tile) => nodeOf(tile, mode))
    .every(({ kind, callSpan }) => (kind === "layer" || kind === "module") && callSpan === null);
  return isUncalled && !atlas.isCaptured ? "Declared, no call found" : "Not connected";
}
