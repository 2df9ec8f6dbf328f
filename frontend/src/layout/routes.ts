/**
 * Lays out one flow and draws its lines.
 *
 * A line is vertical while it is level with a row, where its stop keeps cards away, and moves
 * sideways only in the empty gap between two rows. So it cannot cut through a card.
 */

import { groupBy, need } from "../collections";
import type { Flow, FlowLayout, FlowWire } from "./flow";
import { withoutMidpoints } from "./geometry";
import { buildLayers, endX, type Layers, type Segment, type Stop, startX } from "./layers";
import { orderRows } from "./order";
import { PORT_MARGIN, PORT_SPACING } from "./ports";
import { straighten } from "./straighten";
import { assignTracks } from "./tracks";
import type { Point } from "./types";

const ROW_GAP = 26;
const EDGE_GAP = 20;
/** Above the first track, between tracks, and below the last, where the arrowheads are. */
const TRACKS = { above: 18, between: 10, below: 24 };
const CURVED_GAP = 60;
/** The straight end of a curve, under its arrowhead. */
const APPROACH = 8;

interface Band {
  top: number;
  bottom: number;
  /** Those of the gap below the row. Without tracks, its lines cross it as curves. */
  tracks: Map<Segment, number> | null;
}

export function layOutFlow(flow: Flow): FlowLayout {
  const positions = new Map<number, Point>();
  if (flow.legs.length === 0) {
    return { width: 0, height: 0, positions, entries: [], exits: [], wires: [] };
  }
  const layers = buildLayers(flow);
  orderRows(layers);
  straighten(layers);

  const stops = layers.rows.flat();
  const left = stops.reduce((least, stop) => Math.min(least, stop.x - stop.width / 2), Infinity);
  for (const stop of stops) stop.x = Math.round(stop.x - left);
  spreadPorts(layers.segments);
  const bands = stackRows(layers);
  for (const stop of stops) {
    if (stop.member === null) continue;
    positions.set(stop.member, { x: stop.x - stop.width / 2, y: need(bands, stop.rank).top });
  }
  return {
    width: stops.reduce((most, stop) => Math.max(most, stop.x + stop.width / 2), 0),
    height: need(bands, layers.rows.length - 1).bottom,
    positions,
    entries: layers.entries.map((stop) => stop.x),
    exits: layers.exits.map((stop) => stop.x),
    wires: drawWires(layers, bands),
  };
}

/** Gives each arrow into a card its own place, in the order that they come from. */
function spreadPorts(segments: Segment[]): void {
  const arrivals = segments.filter((segment) => segment.port !== null);
  for (const [card, arrows] of groupBy(arrivals, (segment) => segment.lower)) {
    arrows.sort((one, other) => startX(one) - startX(other));
    const straight = arrows.findIndex((arrow) => Math.abs(startX(arrow) - card.x) < 1);
    const middle = straight < 0 ? (arrows.length - 1) / 2 : straight;
    const reach = Math.max(middle, arrows.length - 1 - middle, 1);
    const spacing = Math.min(PORT_SPACING, (card.width / 2 - PORT_MARGIN) / reach);
    arrows.forEach((arrow, index) => {
      arrow.lowerOffset = Math.round((index - middle) * spacing);
    });
  }
}

function stackRows({ rows, segments }: Layers): Map<number, Band> {
  const gaps = groupBy(segments, (segment) => segment.upper.rank);
  const bands = new Map<number, Band>();
  let top = 0;
  rows.forEach((row, rank) => {
    const bottom = top + Math.max(0, ...row.map((stop) => stop.height));
    const tracks = assignTracks(gaps.get(rank) ?? []);
    bands.set(rank, { top, bottom, tracks });
    const plain = rank === 0 || rank === rows.length - 2 ? EDGE_GAP : ROW_GAP;
    const lowest = Math.max(...(tracks?.values() ?? []));
    const tracked = TRACKS.above + lowest * TRACKS.between + TRACKS.below;
    top = bottom + (tracks ? Math.max(plain, tracked) : CURVED_GAP);
  });
  return bands;
}

function drawWires({ segments }: Layers, bands: Map<number, Band>): FlowWire[] {
  const incoming = groupBy(segments, (segment) => segment.lower);
  const outgoing = groupBy(segments, (segment) => segment.upper);
  const isThrough = (stop: Stop) =>
    stop.member === null && incoming.get(stop)?.length === 1 && outgoing.get(stop)?.length === 1;

  const wires: FlowWire[] = [];
  for (const first of segments) {
    if (isThrough(first.upper)) continue;
    const band = need(bands, first.upper.rank);
    const y = first.upper.member === null ? band.bottom : band.top + first.upper.height;
    const points = [{ x: startX(first), y }];
    let last = first;
    for (let segment: Segment | undefined = first; segment; ) {
      last = segment;
      const { lower }: Segment = segment;
      const { top, bottom } = need(bands, lower.rank);
      const x = endX(segment);
      const above = need(bands, segment.upper.rank);
      const track = above.tracks?.get(segment);
      if (track === undefined) {
        points.push({ x: startX(segment), y: above.bottom }, { x, y: top - APPROACH });
      } else {
        const level = above.bottom + TRACKS.above + track * TRACKS.between;
        points.push({ x: startX(segment), y: level }, { x, y: level });
      }
      points.push({ x, y: top });
      if (lower.member === null && outgoing.has(lower)) points.push({ x, y: bottom });
      segment = isThrough(lower) ? outgoing.get(lower)?.[0] : undefined;
    }
    wires.push({ points: withoutMidpoints(points), legs: first.legs, arrives: last.port !== null });
  }
  return wires;
}
