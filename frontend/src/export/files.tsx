/** Makes the files. It is loaded when the first one is asked for. */

import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import type { Size } from "../layout/types";
import { contextOf } from "../overview/text";
import { COLOURS } from "../theme/colours";
import type { Theme } from "../theme/theme";
import { dataUrl, embeddedFonts, loadFonts } from "./fonts";
import { SheetColours } from "./marks";
import { Sheet, type SheetProps } from "./Sheet";
import { pngScale } from "./scale";

export interface Made extends Size {
  blob: Blob;
  /** Whether it has fewer pixels than the picture has on screen at full size. */
  isReduced: boolean;
}

const PLAIN_TEXT = "text{font-variant-ligatures:none}";

export async function svg(props: SheetProps, theme: Theme): Promise<Made> {
  const { picture, caption } = props;
  await loadFonts(JSON.stringify([caption, picture.figures.map(({ face }) => face)]));
  // Built as elements and then serialised, so that no text can become markup.
  const holder = document.createElement("div");
  let failure: unknown;
  const root = createRoot(holder, { onUncaughtError: (error) => (failure = error) });
  flushSync(() =>
    root.render(
      <SheetColours value={COLOURS[theme]}>
        <Sheet {...props} />
      </SheetColours>,
    ),
  );
  const sheet = holder.querySelector("svg");
  root.unmount();
  if (!sheet) throw failure;

  const style = document.createElementNS(sheet.namespaceURI, "style");
  style.textContent = `${await embeddedFonts(sheet.textContent)}\n${PLAIN_TEXT}`;
  sheet.firstChild?.after(style);
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(sheet)}\n`;
  return {
    blob: new Blob([text], { type: "image/svg+xml" }),
    width: sheet.width.baseVal.value,
    height: sheet.height.baseVal.value,
    isReduced: false,
  };
}

const TOO_LARGE = "This graph is too large for a PNG. Collapse some frames, or download the SVG.";

export async function png(props: SheetProps, theme: Theme): Promise<Made> {
  if (!pngScale(props.picture.bounds)) throw new Error(TOO_LARGE);
  const source = await svg(props, theme);
  const scale = pngScale(source);
  if (!scale) throw new Error(TOO_LARGE);
  const image = new Image();
  image.src = await dataUrl(source.blob);
  await image.decode();
  const [width, height] = [Math.floor(source.width * scale), Math.floor(source.height * scale)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  contextOf(canvas).drawImage(image, 0, 0, width, height);
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error(TOO_LARGE);
  return { blob, width, height, isReduced: scale < 1 };
}
