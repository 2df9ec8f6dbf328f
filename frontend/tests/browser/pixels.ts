/** Reads what an image really shows. */

import type { Page } from "@playwright/test";
import { colourOf } from "../../src/theme/colours";

export interface Pixels {
  width: number;
  height: number;
  at: (x: number, y: number) => string;
  /** The box around all the pixels of one colour, with the right and bottom outside it. */
  find: (
    colour: string,
  ) => { left: number; top: number; right: number; bottom: number } | undefined;
}

/** The browser decodes it. */
export async function decode(page: Page, png: Buffer): Promise<Pixels> {
  const { width, height, encoded } = await page.evaluate(async (base64) => {
    const image = new Image();
    image.src = `data:image/png;base64,${base64}`;
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([context?.getImageData(0, 0, width, height).data ?? ""]));
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return { width, height, encoded: String(reader.result).split(",")[1] ?? "" };
  }, png.toString("base64"));
  const bytes = Buffer.from(encoded, "base64");
  const valueAt = (x: number, y: number) => bytes.readUIntBE(4 * (y * width + x), 3);
  return {
    width,
    height,
    at: (x, y) => colourOf([16, 8, 0].map((shift) => (valueAt(x, y) >> shift) & 255)).toUpperCase(),
    find(colour) {
      const wanted = Number.parseInt(colour.slice(1), 16);
      let [left, top, right, bottom] = [width, height, 0, 0];
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          if (valueAt(x, y) !== wanted) continue;
          [left, top] = [Math.min(left, x), Math.min(top, y)];
          [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, y + 1)];
        }
      }
      return right > 0 ? { left, top, right, bottom } : undefined;
    },
  };
}
