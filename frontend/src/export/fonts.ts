/** The page's fonts, for a file that has to carry its own. */

import { cssFont, forgetWidths } from "../overview/text";

/** Text can be measured only once the alphabets that it uses have arrived. */
export async function loadFonts(text: string): Promise<void> {
  const letters = [...new Set(text)].join("");
  const fonts = [cssFont({ size: 12 }), cssFont({ size: 12, isMono: true })];
  await Promise.all(fonts.map((font) => document.fonts.load(font, letters)));
  forgetWidths();
}

/** A style sheet with the alphabets that the text uses, under the fonts' own names. */
export async function embeddedFonts(text: string): Promise<string> {
  const points = [...new Set(text)].map((letter) => letter.codePointAt(0) ?? 0);
  const faces = [...document.styleSheets]
    .filter(({ href }) => !href || new URL(href).origin === location.origin)
    .flatMap((sheet) => [...sheet.cssRules].map((rule) => ({ rule, base: sheet.href })))
    .flatMap(({ rule, base }) => {
      if (!(rule instanceof CSSFontFaceRule)) return [];
      const read = (name: string) => rule.style.getPropertyValue(name);
      const [, address] = /url\("?([^")]+)/.exec(read("src")) ?? [];
      const range = read("unicode-range");
      if (!address || !covers(range, points)) return [];
      const family = read("font-family").replace(" Variable", "");
      const rules = `font-family:${family};font-weight:${read("font-weight")};unicode-range:${range}`;
      return [{ rules, url: new URL(address, base ?? location.href) }];
    });
  const embedded = await Promise.all(
    faces.map(async ({ rules, url }) => `@font-face{${rules};src:url(${await download(url)})}`),
  );
  return embedded.join("\n");
}

function covers(ranges: string, points: number[]): boolean {
  return [...ranges.matchAll(/U\+(\w+)(?:-(\w+))?/gi)].some(([, first = "", last = first]) => {
    const [low, high] = [Number.parseInt(first, 16), Number.parseInt(last, 16)];
    return points.some((point) => low <= point && point <= high);
  });
}

async function download(url: URL): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error("A font could not be loaded. Reload the page.");
  return dataUrl(new Blob([await response.arrayBuffer()], { type: "font/woff2" }));
}

export function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
