/** Measures text, and shortens it to fit. */

import { ensure } from "../collections";

export interface Font {
  size: number;
  weight?: number;
  isMono?: boolean;
  isItalic?: boolean;
}

const SANS = '"Inter Variable", Inter, system-ui, sans-serif';
const MONO = '"JetBrains Mono Variable", "JetBrains Mono", ui-monospace, monospace';
export const STRONG = 580;

export function cssFont({ size, weight = 400, isMono, isItalic }: Font): string {
  return `${isItalic ? "italic " : ""}${weight} ${size}px ${isMono ? MONO : SANS}`;
}

/** One measurement serves every size, so zooming measures nothing. */
const MEASURED_SIZE = 100;
const widths = new Map<string, number>();
let ruler: CanvasRenderingContext2D | undefined;

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser gave no canvas to draw on.");
  return context;
}

/** For when a font has loaded: what was measured before was its fallback. */
export function forgetWidths(): void {
  widths.clear();
}

/** Source is shown as typed, but a canvas has no switch for ligatures. Spacing turns them off. */
export function setPlainText(context: CanvasRenderingContext2D): void {
  context.textRendering = "geometricPrecision";
  context.letterSpacing = "0.001px";
}

export function widthOf(text: string, font: Font): number {
  const { size, weight, isMono } = font;
  const measure = () => {
    ruler ??= contextOf(document.createElement("canvas"));
    setPlainText(ruler);
    ruler.font = cssFont({ ...font, size: MEASURED_SIZE });
    return ruler.measureText(text).width;
  };
  return (ensure(widths, `${weight} ${isMono} ${text}`, measure) * size) / MEASURED_SIZE;
}

const letters = new Intl.Segmenter();

/** The text, or as much of it as fits with an ellipsis. Empty if not even a letter does. */
export function shorten(text: string, font: Font, room: number): string {
  return widthOf(text, font) <= room ? text : cut(text, font, room);
}

/** As much of the text as fits before an ellipsis. */
export function cut(text: string, font: Font, room: number): string {
  let best = "";
  for (const { index, segment } of letters.segment(text)) {
    const longer = `${text.slice(0, index + segment.length).trimEnd()}…`;
    if (widthOf(longer, font) > room) break;
    best = longer;
  }
  return best;
}
