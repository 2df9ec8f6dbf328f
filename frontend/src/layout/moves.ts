/**
 * Applies the reader's own moves to an arranged frame. A card lands on the nearest free place, the
 * frame grows around it, and only the lines that it holds or covers are routed again.
 */

import TinyQueue from "tinyqueue";
import { need } from "../collections";
import { Detours } from "./detours";
import type { End, FlowWire, Member } from "./flow";
import { type Arranged, PADDING, runOn } from "./frame";
import { grow, overlaps, shift, stretchesOf } from "./geometry";
import type { Interior } from "./legs";
import type { Box, Point, Rect } from "./types";

/** Between two cards, enough for a line to pass and for an arrow to come in. */
const CLEARANCE = 26;
/** Above a card that it does not feed, so that its line out cannot be taken for that one's line in. */
const APART = 46;
/** A line this close to a moved card counts as covered. */
const GRAZE = 6;

export function rearrange(
  tidy: Arranged,
  header: number,
  { members, legs }: Interior,
  memberOf: (box: Box) => Member,
  moves: [id: string, by: Point][],
): { frame: Arranged; moved: Map<string, Point> } {
  const boxAt = ({ member }: End) => (member === null ? undefined : members[member]);
  const feeds = new Set(
    legs.map(({ from, to }) => JSON.stringify([boxAt(from)?.id, boxAt(to)?.id])),
  );
  const gapBetween = (upper: string, lower: string) =>
    feeds.has(JSON.stringify([upper, lower])) ? CLEARANCE : APART;
  const rects = new Map(tidy.rects);
  for (const [id] of moves) rects.delete(id);
  const moved = new Map<string, Point>();
  for (const [id, by] of moves) {
    const home = need(tidy.rects, id);
    const zones = [...rects].map(([other, rect]) => {
      const [above, below] = [gapBetween(id, other), gapBetween(other, id)];
      return { ...grow(rect, CLEARANCE), y: rect.y - above, height: above + rect.height + below };
    });
    const rect = nearestFree(shift(home, by), zones, header + PADDING);
    rects.set(id, rect);
    if (rect.x !== home.x || rect.y !== home.y) {
      moved.set(id, { x: rect.x - home.x, y: rect.y - home.y });
    }
  }
  const landed = [...moved.keys()].map((id) => need(rects, id));
  const left = Math.min(0, ...landed.map(({ x }) => x - PADDING));
  const right = Math.max(tidy.width, ...landed.map(({ x, width }) => x + width + PADDING));
  const height = Math.max(tidy.height, ...landed.map((rect) => rect.y + rect.height + PADDING));

  const wires = runOn(tidy.wires, tidy.height, height);
  const moveOf = (end: End) => {
    const box = boxAt(end);
    return box && moved.get(box.id);
  };
  const broken = new Set([
    ...legs.flatMap(({ from, to }, index) => (moveOf(from) || moveOf(to) ? index : [])),
    ...wires.filter((wire) => isCovered(wire, landed)).flatMap((wire) => wire.legs),
  ]);
  const kept = wires
    .map((wire) => ({ ...wire, legs: wire.legs.filter((leg) => !broken.has(leg)) }))
    .filter((wire) => wire.legs.length > 0);

  function startOf(from: End): Point {
    const box = boxAt(from);
    if (!box) return { x: tidy.entries[from.gate ?? 0] ?? 0, y: header };
    const rect = need(rects, box.id);
    const outlet = memberOf(box).exits[from.gate ?? -1] ?? rect.width / 2;
    return { x: rect.x + outlet, y: rect.y + rect.height };
  }

  function endOf(to: End, tip: Point | undefined): Point {
    if (tip) return shift(tip, moveOf(to) ?? { x: 0, y: 0 });
    const box = boxAt(to);
    if (!box) return { x: tidy.exits[to.gate ?? 0] ?? 0, y: height };
    const rect = need(rects, box.id);
    return { x: rect.x + (memberOf(box).entries[to.gate ?? 0] ?? 0), y: rect.y };
  }

  const room = { x: left, y: header, width: right - left, height: height - header };
  const detours = new Detours([...rects.values()], room);
  const carriedBy = (leg = -1) => JSON.stringify(legs[leg]?.from);
  for (const wire of kept) detours.occupy(wire.points, carriedBy(wire.legs[0]));
  legs.forEach(({ from, to }, leg) => {
    if (!broken.has(leg)) return;
    const tip = wires.find((wire) => wire.arrives && wire.legs.includes(leg))?.points.at(-1);
    const points = detours.route(startOf(from), endOf(to, tip), carriedBy(leg));
    kept.push({ points, legs: [leg], arrives: tip !== undefined });
  });

  const by = { x: -left, y: 0 };
  const { shelf } = tidy;
  const frame: Arranged = {
    width: 2 * Math.ceil(room.width / 2),
    height,
    entries: tidy.entries.map((x) => x + by.x),
    exits: tidy.exits.map((x) => x + by.x),
    rects: new Map([...rects].map(([id, rect]) => [id, shift(rect, by)])),
    wires: kept.map((wire) => ({ ...wire, points: wire.points.map((at) => shift(at, by)) })),
    shelf: shelf && shift({ ...shelf, boxes: shelf.boxes.filter((id) => !moved.has(id)) }, by),
  };
  return { frame, moved };
}

function isCovered({ points }: FlowWire, rects: Rect[]): boolean {
  const stretches = stretchesOf(points);
  return rects.some((rect) => stretches.some((stretch) => overlaps(stretch, grow(rect, GRAZE))));
}

/** Steps aside from whatever is in the way, the shortest way first. */
function nearestFree(wanted: Rect, zones: Rect[], top: number): Rect {
  const distance = ({ x, y }: Point) => Math.hypot(x - wanted.x, y - wanted.y);
  const waiting = new TinyQueue(
    [{ ...wanted, y: Math.max(wanted.y, top) }],
    (one, other) => distance(one) - distance(other),
  );
  const tried = new Set<string>();
  for (let rect = waiting.pop(); rect; rect = waiting.pop()) {
    const name = `${rect.x} ${rect.y}`;
    if (rect.y < top || tried.has(name)) continue;
    tried.add(name);
    const blocker = zones.find((zone) => overlaps(rect, zone));
    if (!blocker) return rect;
    const { x, y, width, height } = blocker;
    waiting.push({ ...rect, x: x - rect.width });
    waiting.push({ ...rect, x: x + width });
    waiting.push({ ...rect, y: y - rect.height });
    waiting.push({ ...rect, y: y + height });
  }
  throw new Error("There is always room to the right of the last card");
}
