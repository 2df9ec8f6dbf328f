/** The small parts of an exported picture, in SVG that drawing programs read. */

import { createContext, use } from "react";
import type { Figure } from "../diagram/picture";
import type { Point } from "../layout/types";
import { GLYPH, type Stroke } from "../overview/looks";
import { cut, type Font, widthOf } from "../overview/text";
import { COLOURS, mix } from "../theme/colours";
import { EMBLEMS, type Emblem } from "../theme/families";
import { FAULT_ICONS } from "../ui/Fault";
import { STATUS_ICONS } from "../ui/Status";
import { printable } from "./printable";

export const SheetColours = createContext(COLOURS.paper);

/** The fonts' own names, which a program that ignores embedded fonts may have installed. */
export const SANS_FAMILY = "Inter, 'Helvetica Neue', Arial, sans-serif";
const MONO_FAMILY = "'JetBrains Mono', Menlo, Consolas, monospace";
/** Older programs know only whole hundreds. */
export const BOLD = 600;
export const CODE = { size: 11, isMono: true };
export const REMARK = { size: 11, isItalic: true };
export const RIGHT_INSET = 10;

export interface Phrase {
  text: string;
  font: Font;
  colour: string;
  isStruck?: boolean;
}

export function lengthOf(phrases: Phrase[]): number {
  return phrases.reduce((sum, { text, font }) => sum + widthOf(printable(text), font), 0);
}

/** As many as fit, the last of them with an ellipsis if anything is left out. */
export function fit(phrases: Phrase[], room: number): Phrase[] {
  const whole = phrases.map((phrase) => ({ ...phrase, text: printable(phrase.text) }));
  if (lengthOf(whole) <= room + 0.01) return whole;
  for (let last = whole.pop(); last; last = whole.pop()) {
    const text = cut(last.text, last.font, room - lengthOf(whole));
    if (text) return [...whole, { ...last, text }];
  }
  return [];
}

const round = (value: number) => Math.round(value * 100) / 100;

interface TextProps extends Point {
  phrases: Phrase[];
  room?: number;
  anchor?: "middle" | "end";
}

/** One line. `y` is its middle. */
export function Text({ x, y, phrases, room = Infinity, anchor }: TextProps) {
  const [first, ...rest] = fit(phrases, room);
  if (!first) return null;
  const lookOf = ({ font, colour, isStruck }: Phrase) => ({
    fill: colour,
    fontFamily: font.isMono ? MONO_FAMILY : undefined,
    fontSize: font.size,
    fontWeight: font.weight,
    fontStyle: font.isItalic ? "italic" : undefined,
    textDecoration: isStruck ? "line-through" : undefined,
  });
  // Few programs honour `dominant-baseline`.
  const place = { x: round(x), y: round(y + 0.36 * first.font.size), textAnchor: anchor };
  return rest.length === 0 ? (
    <text {...place} {...lookOf(first)}>
      {first.text}
    </text>
  ) : (
    <text {...place}>
      {[first, ...rest].map((phrase, index) => (
        <tspan key={index} {...lookOf(phrase)}>
          {phrase.text}
        </tspan>
      ))}
    </text>
  );
}

/** With a thin space, as on the card, where the labels of crowded ports must not touch. */
export function portLabel(label: string, colour: string): Phrase[] {
  return label
    .split(/( )/)
    .map((text) => ({ text, font: { size: text === " " ? 5.5 : 9, isMono: true }, colour }));
}

/** `y` is its middle. */
export function Meter({ x, y, width, fraction }: Point & { width: number; fraction: number }) {
  const { text, card } = use(SheetColours);
  const bar = { x, y: y - 3, height: 6, rx: 3 };
  return (
    <>
      <rect {...bar} width={width} fill={mix(text, 0.1, card)} />
      <rect {...bar} width={Math.max(width * fraction, 1)} fill={text} />
    </>
  );
}

export function stroked({ colour, width, dashes, cap }: Stroke) {
  return {
    fill: "none",
    stroke: colour,
    strokeWidth: width,
    // A dash of no length is a dot only in browsers.
    strokeDasharray: dashes.map((length) => length || 0.1).join(" ") || undefined,
    strokeLinecap: cap === "round" ? cap : undefined,
  };
}

export function GlyphTile({ x, y, emblem, side }: Point & { emblem: Emblem; side: number }) {
  const { stroke, tile, rim } = use(SheetColours).glyphs[emblem];
  const { Icon } = EMBLEMS[emblem];
  const scale = side / GLYPH.side;
  const icon = Math.round(GLYPH.icon * scale);
  const [inner, inset] = [side - 1, (side - icon) / 2];
  const rx = round(GLYPH.radius * scale - 0.5);
  return (
    <>
      <rect x={x + 0.5} y={y + 0.5} width={inner} height={inner} rx={rx} fill={tile} stroke={rim} />
      <Icon x={x + inset} y={y + inset} size={icon} color={stroke} strokeWidth={GLYPH.weight} />
    </>
  );
}

export interface BadgeText {
  status: NonNullable<Figure["outline"]>;
  text: string;
}

const BADGE_FONT = { size: 11, weight: BOLD };

export function badgeWidth({ text }: BadgeText): number {
  return Math.ceil(widthOf(text, BADGE_FONT)) + 26;
}

/** `y` is its middle. */
export function Badge({ x, y, ...badge }: Point & BadgeText) {
  const colours = use(SheetColours);
  const { status, text } = badge;
  const colour = colours.status[status];
  const Icon = { ...STATUS_ICONS, ...FAULT_ICONS }[status];
  const fill = mix(colour, 0.12, colours.card);
  const mark = { text: "?", font: { size: 11.5, weight: 700 }, colour };
  return (
    <>
      <rect x={x} y={y - 9.5} width={badgeWidth(badge)} height={19} rx={9.5} fill={fill} />
      {Icon ? (
        <Icon x={x + 5} y={y - 5.5} size={11} color={colour} strokeWidth={2.75} />
      ) : (
        <Text x={x + 10.5} y={y} anchor="middle" phrases={[mark]} />
      )}
      <Text x={x + 19} y={y} phrases={[{ text, font: BADGE_FONT, colour }]} />
    </>
  );
}
