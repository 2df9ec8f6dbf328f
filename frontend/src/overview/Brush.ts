import type { Point, Rect, Size } from "../layout/types";
import type { Colours } from "../theme/colours";
import type { Stroke } from "./looks";
import { contextOf, cssFont, type Font, setPlainText, shorten, widthOf } from "./text";

/** To the nearest pixel of the device. */
export function snap(at: number, ratio = devicePixelRatio): number {
  return Math.round(at * ratio) / ratio;
}

/** Paints a canvas in screen pixels, with every edge on a pixel of the device. */
export class Brush {
  readonly context: CanvasRenderingContext2D;
  private readonly ratio = devicePixelRatio;
  private font = "";

  /** Starts on a clear canvas. */
  constructor(
    canvas: HTMLCanvasElement,
    size: Size,
    readonly colours: Colours,
  ) {
    const [width, height] = [size.width, size.height].map((side) => Math.ceil(side * this.ratio));
    if (width && height && (canvas.width !== width || canvas.height !== height)) {
      Object.assign(canvas, { width, height });
      // Exactly the size of its pixels, or the browser would blur them to fit.
      canvas.style.width = `${width / this.ratio}px`;
      canvas.style.height = `${height / this.ratio}px`;
    }
    this.context = contextOf(canvas);
    this.context.reset();
    this.context.scale(this.ratio, this.ratio);
    this.context.textBaseline = "middle";
    this.context.lineJoin = "round";
    setPlainText(this.context);
  }

  /** One pixel of the device. */
  get pixel(): number {
    return 1 / this.ratio;
  }

  snap(at: number): number {
    return snap(at, this.ratio);
  }

  fill(rect: Rect, radius: number | number[], colour: string): void {
    const { context } = this;
    const { x, y, width, height } = this.snapped(rect);
    context.fillStyle = colour;
    // Square corners are much cheaper, and look the same at this size.
    if ((typeof radius === "number" ? radius : Math.max(...radius)) < 1) {
      context.fillRect(x, y, width, height);
      return;
    }
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
  }

  /** A filled shape with a rim of one pixel around it. */
  plate(rect: Rect, radius: number, colour: string, rim: string): void {
    const { x, y, width, height } = this.snapped(rect);
    const by = this.pixel;
    const outer = { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
    if (rim !== colour) this.fill(outer, radius < 1 ? 0 : radius + by, rim);
    this.fill(rect, radius, colour);
  }

  outline(rect: Rect, radius: number, stroke: Stroke): void {
    const { x, y, width, height } = this.snapped(rect);
    const offset = stroke.width / 2 - this.snap(stroke.width / 2);
    this.use(stroke);
    this.context.beginPath();
    this.context.roundRect(x + offset, y + offset, width, height, radius);
    this.context.stroke();
  }

  /** The icon of an error, which tells it from a removal where outlines are too small to. */
  alert({ x, y }: Point, side: number): void {
    const { status, card } = this.colours;
    const disc = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    this.plate(disc, side / 2, status.error, card);
    const stem = { x: x - side / 13, width: side / 6.5 };
    this.fill({ ...stem, y: y - 0.3 * side, height: 0.35 * side }, 0, card);
    this.fill({ ...stem, y: y + 0.17 * side, height: stem.width }, 0, card);
  }

  use({ colour, width, dashes, cap }: Stroke): void {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.lineCap = cap;
    context.setLineDash(dashes);
  }

  /** From `x`, about the middle `y`. Returns the width that it took. */
  write(text: string, font: Font, colour: string, x: number, y: number, room = Infinity): number {
    const shown = shorten(text, font, room);
    const css = cssFont(font);
    if (css !== this.font) [this.font, this.context.font] = [css, css];
    this.context.fillStyle = colour;
    this.context.fillText(shown, this.snap(x), this.snap(y));
    return widthOf(shown, font);
  }

  faded(opacity: number, paint: () => void): void {
    if (opacity <= 0) return;
    const before = this.context.globalAlpha;
    this.context.globalAlpha *= opacity;
    paint();
    this.context.globalAlpha = before;
  }

  private snapped({ x, y, width, height }: Rect): Rect {
    // Sizes are rounded apart from places, so that nothing shimmers during a pan.
    const side = (length: number) => Math.max(this.snap(length), this.pixel);
    return { x: this.snap(x), y: this.snap(y), width: side(width), height: side(height) };
  }
}
