/** The lines under a card's head. */

import { use } from "react";
import { UNREACHED } from "../diagram/face";
import type { Figure } from "../diagram/picture";
import type { Mode } from "../diagram/sides";
import { GLYPH_COLUMN, HEAD_HEIGHT, LINE_HEIGHT, PORT_ROW } from "../diagram/size";
import { mix } from "../theme/colours";
import {
  BOLD,
  CODE,
  fit,
  lengthOf,
  Meter,
  type Phrase,
  portLabel,
  REMARK,
  RIGHT_INSET,
  SheetColours,
  Text,
} from "./marks";
import { printable } from "./printable";

export interface CardProps {
  figure: Figure;
  mode: Mode;
  isQuiet: boolean;
}

export function topOf({ face }: Figure): number {
  return face.inlets > 1 ? PORT_ROW : 0;
}

const METER = 96;

export function Lines({ figure, mode, isQuiet }: CardProps) {
  const colours = use(SheetColours);
  const { face, rect } = figure;
  const { muted } = colours;
  const strong = isQuiet ? muted : colours.text;
  const room = rect.width - GLYPH_COLUMN - RIGHT_INSET;
  const code = (text: string, colour: string): Phrase => ({ text, font: CODE, colour });
  const inferred = { text: " inferred", font: REMARK, colour: muted };
  const above: Phrase[][] = [
    ...face.summary.map((line) => [code(line, muted)]),
    ...face.guards.map((guard) => [code(guard, mix(colours.text, 0.35, muted))]),
    ...(face.isUnreached && mode === "diff" ? [[{ ...inferred, text: UNREACHED }]] : []),
    ...face.shapes.map((shape, index) =>
      index === 0
        ? [...fit([code(shape, strong)], room - lengthOf([inferred])), inferred]
        : [code(shape, strong)],
    ),
  ];
  const lines: Phrase[][] = [
    ...above,
    ...face.tensors.map(({ shape, dtype }) =>
      fit([code(shape, strong)], room - lengthOf([code(` ${dtype}`, muted)])),
    ),
    ...(face.undrawn ? [[{ ...inferred, text: face.undrawn }]] : []),
    ...face.error.map((line) => [code(line, colours.status.error)]),
    ...(face.amount ? [[{ ...code(face.amount, strong), font: { ...CODE, weight: BOLD } }]] : []),
  ];
  const middleOf = (index: number) => topOf(figure) + HEAD_HEIGHT - 4 + (index + 0.5) * LINE_HEIGHT;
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
      {face.tensors.map(({ label, shape, dtype, path }, index) => {
        const y = middleOf(above.length + index);
        const place = shape
          ? { x: GLYPH_COLUMN + room, anchor: "end" as const }
          : { x: GLYPH_COLUMN };
        return (
          <g key={index}>
            {path && <title>{printable(path)}</title>}
            <Text x={GLYPH_COLUMN - 5} y={y} anchor="end" phrases={portLabel(label, muted)} />
            <Text {...place} y={y} phrases={[code(dtype, muted)]} />
          </g>
        );
      })}
      {face.share && (
        <>
          <Meter
            x={GLYPH_COLUMN}
            y={middleOf(lines.length)}
            width={METER}
            fraction={face.share.fraction}
          />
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
