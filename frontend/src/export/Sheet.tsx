/** A picture as a page of its own: a caption, the graph and a legend. */

import { type ReactNode, use } from "react";
import { STATUSES } from "../diagram/atlas";
import { STATUS_LABELS } from "../diagram/face";
import type { Highlight } from "../diagram/highlight";
import type { Figure, Picture } from "../diagram/picture";
import { boundsOf, grow } from "../layout/geometry";
import { arrowheadPath } from "../layout/path";
import type { Point } from "../layout/types";
import {
  lineStroke,
  outlineStroke,
  RADIUS,
  SELECTION,
  type Stroke,
  stack,
} from "../overview/looks";
import type { Colours } from "../theme/colours";
import { EMBLEMS, emblemsOf } from "../theme/families";
import { Card } from "./Card";
import type { Caption } from "./caption";
import {
  BOLD,
  GlyphTile,
  lengthOf,
  Meter,
  type Phrase,
  SANS_FAMILY,
  SheetColours,
  stroked,
  Text,
} from "./marks";
import { printable } from "./printable";

export interface SheetProps {
  picture: Picture;
  highlight: Highlight;
  caption: Caption;
}

const MARGIN = 28;
const CAPTION_HEIGHT = 76;
const LEGEND_ROW = 28;
const LEGEND_GAP = 20;
const SYMBOL = 22;

export function Sheet({ picture, highlight, caption }: SheetProps) {
  const colours = use(SheetColours);
  const { figures, lines, labels, mode } = picture;
  // A card may have been dragged out of the model's frame.
  const bounds = boundsOf([
    ...figures.flatMap(({ rect }) => [rect, { x: rect.x + rect.width, y: rect.y + rect.height }]),
    ...lines.flatMap(({ points }) => points),
  ]);
  const note = (text: string): Phrase => ({ text, font: { size: 12 }, colour: colours.muted });
  const inner = Math.ceil(Math.max(bounds.width, lengthOf([note(caption.basis)])));
  const legend = flow(legendOf(picture, highlight, colours), inner, (text) =>
    lengthOf([note(text)]),
  );
  const top = MARGIN + CAPTION_HEIGHT;
  const legendTop = top + Math.ceil(bounds.height) + LEGEND_GAP;
  const width = inner + 2 * MARGIN;
  const height = legendTop + (legend.at(-1)?.y ?? 0) + SYMBOL + MARGIN;
  const left = Math.round((width - bounds.width) / 2);
  const card = (figure: Figure) => (
    <Card key={figure.box.id} figure={figure} mode={mode} isQuiet={highlight.isQuiet(figure)} />
  );
  const selected = figures.find(({ box }) => box.id === highlight.selected);
  const title = { text: caption.title, font: { size: 17, weight: BOLD }, colour: colours.text };
  return (
    <svg
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      fontFamily={SANS_FAMILY}
      textRendering="geometricPrecision"
      xmlSpace="preserve"
    >
      <title>{printable(`${caption.title} · ${caption.basis}`)}</title>
      <rect width={width} height={height} fill={colours.canvas} />
      <g id="caption">
        <Text x={MARGIN} y={MARGIN + 8} phrases={[title]} room={inner} />
        <Text x={MARGIN} y={MARGIN + 31} phrases={[note(caption.source)]} room={inner} />
        <Text x={MARGIN} y={MARGIN + 49} phrases={[note(caption.basis)]} />
      </g>
      <g id="graph" transform={`translate(${left - bounds.x} ${top - bounds.y})`}>
        <g id="frames">{figures.filter(({ box }) => box.open).map(card)}</g>
        <g id="lines">
          {stack(lines, highlight).map(({ line, emphasis }) => {
            const stroke = lineStroke(line.look, emphasis, colours);
            const head = { fill: stroke.colour, stroke: stroke.colour };
            return (
              <g key={line.id}>
                <path d={line.path} {...stroked(stroke)} />
                {line.tip && <path d={arrowheadPath(line.tip)} {...head} strokeLinejoin="round" />}
              </g>
            );
          })}
          {labels.map(({ x, y, text }) => (
            <Text
              key={`${x} ${y}`}
              x={x}
              y={y - 4}
              phrases={[{ ...note(text), font: { size: 11.5 } }]}
            />
          ))}
        </g>
        <g id="cards">{figures.filter(({ box }) => !box.open).map(card)}</g>
        {selected && (
          <rect
            {...grow(selected.rect, SELECTION.gap)}
            rx={RADIUS + SELECTION.gap}
            fill="none"
            stroke={colours.selection}
            strokeWidth={SELECTION.width}
            strokeOpacity={SELECTION.opacity}
          />
        )}
      </g>
      <g id="legend" transform={`translate(${MARGIN} ${legendTop})`}>
        {legend.map(({ x, y, name, symbol }) => (
          <g key={name} transform={`translate(${x} ${y})`}>
            {symbol}
            <Text x={SYMBOL + 7} y={SYMBOL / 2} phrases={[note(name)]} />
          </g>
        ))}
      </g>
    </svg>
  );
}

interface Entry {
  name: string;
  symbol: ReactNode;
}

/** The families, and then the marks. Only those that the picture has. */
function legendOf({ figures, lines }: Picture, highlight: Highlight, colours: Colours): Entry[][] {
  const families = emblemsOf(figures.map(({ face }) => face.node)).map((emblem) => ({
    name: EMBLEMS[emblem].name,
    symbol: <GlyphTile x={0} y={0} side={SYMBOL} emblem={emblem} />,
  }));
  const present = new Set([
    ...figures.flatMap(({ outline, change, face }) => [
      outline,
      change,
      ...face.within.map(([each]) => each),
    ]),
    ...lines.map(({ look }) => look),
  ]);
  const outlined = (stroke: Stroke) => (
    <rect x={1} y={4} width={SYMBOL - 2} height={SYMBOL - 8} rx={4} {...stroked(stroke)} />
  );
  const isCaptured = figures[0]?.face.node.execution;
  const names = {
    ...STATUS_LABELS,
    error: isCaptured ? "Failed" : "Shape mismatch",
    interrupted: "Interrupted",
  };
  const marks = [...STATUSES, "error" as const, "interrupted" as const]
    .filter((status) => present.has(status))
    .map((status) => ({
      name: names[status],
      symbol: outlined(outlineStroke(status, colours)),
    }));
  if (lines.some((line) => highlight.emphasisOf(line) === "traced")) {
    const path = `M0 ${SYMBOL / 2}h${SYMBOL}`;
    const symbol = <path d={path} {...stroked(lineStroke("plain", "traced", colours))} />;
    marks.push({ name: "Traced path", symbol });
  }
  const share = figures.find(({ face }) => face.share)?.face.share;
  if (share) {
    const symbol = <Meter x={0} y={SYMBOL / 2} width={SYMBOL} fraction={0.4} />;
    marks.push({ name: `Share of the ${share.whole}`, symbol });
  }
  return [families, marks];
}

/** Each group starts a row, and wraps. */
function flow(groups: Entry[][], room: number, measure: (name: string) => number) {
  const placed: (Entry & Point)[] = [];
  let y = -LEGEND_ROW;
  for (const group of groups) {
    let x = Infinity;
    for (const entry of group) {
      const width = SYMBOL + 7 + Math.ceil(measure(entry.name));
      if (x + width > room) [x, y] = [0, y + LEGEND_ROW];
      placed.push({ ...entry, x, y });
      x += width + LEGEND_GAP;
    }
  }
  return placed;
}
