/** A card or an open frame, placed as graph/tiles.css places it. */

import { use } from "react";
import { GLYPH_COLUMN, HEAD_HEIGHT } from "../diagram/size";
import { GLYPH, outlineStroke, QUIET, RADIUS, surfaceOf } from "../overview/looks";
import { mix } from "../theme/colours";
import { emblemOf } from "../theme/families";
import { Fields } from "./Fields";
import { type CardProps, Lines, topOf } from "./Lines";
import {
  Badge,
  type BadgeText,
  BOLD,
  badgeWidth,
  CODE,
  fit,
  GlyphTile,
  lengthOf,
  type Phrase,
  portLabel,
  RIGHT_INSET,
  SheetColours,
  stroked,
  Text,
} from "./marks";

export function Card(props: CardProps) {
  const { figure, isQuiet } = props;
  const colours = use(SheetColours);
  const { face, box, rect, depth, outline, ports } = figure;
  const { width, height } = rect;
  const surface = surfaceOf(figure, isQuiet, colours);
  const ground = depth % 2 ? colours.shade : colours.canvas;
  const whole = { width, height, rx: RADIUS };
  const corner = `a${RADIUS} ${RADIUS} 0 0 1 ${RADIUS}`;
  const header = `M0 ${box.height}V${RADIUS}${corner} -${RADIUS}H${width - RADIUS}${corner} ${RADIUS}V${box.height}`;
  return (
    <g transform={`translate(${rect.x} ${rect.y})`}>
      {face.isFoldable && !box.open && (
        <rect
          {...whole}
          x={4}
          y={4}
          width={width - 8}
          fill={colours.card}
          stroke={colours.border}
        />
      )}
      <rect
        {...whole}
        x={-1}
        y={-1}
        width={width + 2}
        height={height + 2}
        rx={RADIUS + 1}
        fill={colours.border}
      />
      <rect {...whole} fill={box.open ? ground : surface} />
      {box.open && <path d={header} fill={surface} />}
      {box.open && <path d={`M0 ${box.height + 0.5}H${width}`} stroke={colours.hairline} />}
      <Head {...props} />
      <Lines {...props} />
      <Fields {...props} />
      {ports.map(({ edge, x, label }) => (
        <Text
          key={edge + x}
          x={x}
          y={edge === "top" ? 7.5 : box.height - 7.5}
          anchor="middle"
          phrases={portLabel(label, colours.muted)}
        />
      ))}
      {outline && (
        <rect
          {...whole}
          {...stroked(outlineStroke(outline, colours))}
          opacity={isQuiet ? QUIET : undefined}
        />
      )}
    </g>
  );
}

function Head({ figure, isQuiet }: CardProps) {
  const colours = use(SheetColours);
  const { face, box, rect } = figure;
  const top = topOf(figure);
  const middle = top + HEAD_HEIGHT / 2;
  const colour = isQuiet ? colours.muted : colours.text;
  const isItalic = face.node.kind === "opaque" && !box.open;
  const badges: BadgeText[] = [
    ...(face.status ? [{ status: face.status, text: face.label ?? "" }] : []),
    ...(face.fault ? [{ status: face.fault.status, text: face.fault.label }] : []),
    ...face.within.map(([status, count]) => ({ status, text: String(count) })),
  ];
  const run = face.run && { text: face.run.label, font: CODE, colour };
  const runStart = rect.width - RIGHT_INSET - (run ? Math.ceil(lengthOf([run])) + 12 : 0);
  const startOf = (index: number) =>
    badges.slice(index).reduce((x, badge) => x - badgeWidth(badge) - 4, runStart + (run ? 0 : 4));
  const room = startOf(0) - 4 - GLYPH_COLUMN;

  const title = fit(
    [{ text: face.title, font: { size: 13, weight: BOLD, isItalic }, colour }],
    room,
  );
  const timesStart = lengthOf(title) + 6;
  const times = fit(
    face.times ? [{ text: face.times, font: CODE, colour }] : [],
    room - timesStart - 10,
  );
  const small = (text: string, isRemark = false): Phrase => ({
    text,
    font: { size: 11.5, isItalic: isItalic || isRemark },
    colour: colours.muted,
  });
  const caption = [
    small(face.caption),
    ...(face.remark ? [small(` · ${face.remark}`, true)] : []),
    ...(face.parameters ? [small(` · ${face.parameters}`)] : []),
  ];
  const fill = mix(colours.text, 0.08, surfaceOf(figure, isQuiet, colours));
  const pill = (phrases: Phrase[], x: number, y: number, padding: number, height: number) => (
    <>
      <rect
        x={x}
        y={y - height / 2}
        width={Math.ceil(lengthOf(phrases)) + 2 * padding}
        height={height}
        rx={padding - 1}
        fill={fill}
      />
      <Text x={x + padding} y={y} phrases={phrases} />
    </>
  );
  return (
    <>
      <g opacity={isQuiet ? QUIET : undefined}>
        <GlyphTile
          x={GLYPH.inset}
          y={top + GLYPH.inset}
          side={GLYPH.side}
          emblem={emblemOf(face.node)}
        />
      </g>
      <Text x={GLYPH_COLUMN} y={middle - 8} phrases={title} />
      {times.length > 0 && pill(times, Math.round(GLYPH_COLUMN + timesStart), middle - 8, 5, 16)}
      <Text x={GLYPH_COLUMN} y={middle + 8} phrases={caption} room={room} />
      {badges.map((badge, index) => (
        <Badge key={index} x={startOf(index)} y={middle} {...badge} />
      ))}
      {run && pill([run], runStart, middle, 6, 20)}
    </>
  );
}
