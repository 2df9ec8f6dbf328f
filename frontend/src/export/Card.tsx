/** A card or an open frame, placed as graph/tiles.css places it. */

import { use } from "react";
import { UNREACHED } from "../diagram/face";
import type { Figure } from "../diagram/picture";
import type { Mode } from "../diagram/sides";
import { GLYPH_COLUMN, HEAD_HEIGHT, LINE_HEIGHT, PORT_ROW } from "../diagram/size";
import { GLYPH, outlineStroke, QUIET, RADIUS, surfaceOf } from "../overview/looks";
import { mix } from "../theme/colours";
import { emblemOf } from "../theme/families";
import { Fields } from "./Fields";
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
  REMARK,
  RIGHT_INSET,
  SheetColours,
  stroked,
  Text,
} from "./marks";

interface Props {
  figure: Figure;
  mode: Mode;
  isQuiet: boolean;
}

export function Card(props: Props) {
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
          // A thin space, as on the card, where the labels of crowded ports must not touch.
          phrases={label.split(/( )/).map((text) => ({
            text,
            font: { size: text === " " ? 5.5 : 9, isMono: true },
            colour: colours.muted,
          }))}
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

function topOf({ face }: Figure): number {
  return face.inlets > 1 ? PORT_ROW : 0;
}

function Head({ figure, isQuiet }: Props) {
  const colours = use(SheetColours);
  const { face, box, rect } = figure;
  const top = topOf(figure);
  const middle = top + HEAD_HEIGHT / 2;
  const colour = isQuiet ? colours.muted : colours.text;
  const isItalic = face.node.kind === "opaque" && !box.open;
  const badges: BadgeText[] = [
    ...(face.status ? [{ status: face.status, text: face.label ?? "" }] : []),
    ...(face.mismatch ? [{ status: "error" as const, text: face.mismatch }] : []),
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

const METER = 96;

function Lines({ figure, mode, isQuiet }: Props) {
  const colours = use(SheetColours);
  const { face, rect } = figure;
  const { muted } = colours;
  const strong = isQuiet ? muted : colours.text;
  const room = rect.width - GLYPH_COLUMN - RIGHT_INSET;
  const code = (text: string, colour: string): Phrase => ({ text, font: CODE, colour });
  const inferred = { text: " inferred", font: REMARK, colour: muted };
  const lines: Phrase[][] = [
    ...face.summary.map((line) => [code(line, muted)]),
    ...face.guards.map((guard) => [code(guard, mix(colours.text, 0.35, muted))]),
    ...(face.isUnreached && mode === "diff" ? [[{ ...inferred, text: UNREACHED }]] : []),
    ...face.shapes.map((shape, index) =>
      index === 0
        ? [...fit([code(shape, strong)], room - lengthOf([inferred])), inferred]
        : [code(shape, strong)],
    ),
  ];
  const middleOf = (index: number) => topOf(figure) + HEAD_HEIGHT - 4 + (index + 0.5) * LINE_HEIGHT;
  const meter = { x: GLYPH_COLUMN, y: middleOf(lines.length) - 3, height: 6, rx: 3 };
  return (
    <>
      {lines.map((phrases, index) => (
        <Text key={index} x={GLYPH_COLUMN} y={middleOf(index)} phrases={phrases} room={room} />
      ))}
      {face.guards.map((guard, index) => (
        <path
          key={guard}
          d={`M23 ${middleOf(face.summary.length + index) - 4.5}l4.5 4.5-4.5 4.5-4.5-4.5z`}
          fill="none"
          stroke={colours.edge}
        />
      ))}
      {face.share && (
        <>
          <rect {...meter} width={METER} fill={mix(colours.text, 0.1, colours.card)} />
          <rect {...meter} width={Math.max(METER * face.share.fraction, 1)} fill={colours.text} />
          <Text
            x={GLYPH_COLUMN + METER + 8}
            y={middleOf(lines.length)}
            phrases={[code(face.share.label, strong)]}
            room={room - METER - 8}
          />
        </>
      )}
    </>
  );
}
