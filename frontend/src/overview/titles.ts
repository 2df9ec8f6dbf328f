/** The titles of frames whose headers have become too low to hold them. */

import type { Highlight } from "../diagram/highlight";
import type { Figure, Picture } from "../diagram/picture";
import { overlaps } from "../layout/geometry";
import type { Rect } from "../layout/types";
import { type Easel, repeatsOf, shareLabels } from "./cards";
import { onScreen } from "./sight";
import { STRONG, shorten, widthOf } from "./text";

const ROW = 16;
const WIDEST = 190;
const GAP = 14;
/** From this part of the heaviest card's share, a card is named too. */
const HEAVY = 0.5;

export function paintTitles(easel: Easel, picture: Picture, seen: Figure[], highlight: Highlight) {
  const { brush, view, screen } = easel;
  const { colours } = brush;
  const bounds = onScreen(picture.bounds, view);
  // Most models are tall and thin, which leaves a margin where titles cover nothing.
  const margin = Math.min((screen.width - bounds.width) / 2 - GAP - 8, WIDEST);
  const isBeside = margin >= WIDEST / 2;
  const taken: Rect[] = [];
  for (const figure of seen) {
    const { face, box, depth } = figure;
    const repeats = repeatsOf(face);
    const rect = onScreen(figure.rect, view);
    const isHeavy = face.amount && (face.share?.fraction ?? 0) >= HEAVY * picture.heaviest;
    const isNamed = repeats || isHeavy || figure.outline === "error";
    if (box.open ? rect.height < 1.5 * ROW : !isNamed) continue;
    const isMajor = depth <= 1 || face.run !== null || repeats !== "";
    const font = { size: 11, weight: isMajor ? STRONG : 400 };
    const name = [face.title, repeats].filter(Boolean).join(" ");
    const room = isBeside ? margin : rect.width - 10;
    const remarks = face.fault ? [face.fault.label] : shareLabels(face);
    const wordings = remarks.map((remark) => `${name} · ${remark}`);
    const whole = wordings.find((each) => widthOf(each, font) <= room) ?? wordings.at(-1) ?? name;
    const text = shorten(whole, font, room);
    if (text !== whole && text.length < 6) continue;
    const width = widthOf(text, font) + 8;
    const x = isBeside ? bounds.x - GAP - width + 4 : Math.max(rect.x + 1, screen.x);
    const top = box.open ? rect.y + 1 : rect.y + (rect.height - ROW) / 2;
    const place = { x, y: top, width, height: ROW };
    for (const other of taken) if (overlaps(other, place)) place.y = other.y + ROW;
    const middle = place.y + ROW / 2;
    if (middle > rect.y + rect.height - (box.open ? ROW / 2 : 0)) continue;
    taken.push(place);

    if (isBeside) {
      const start = place.x + width;
      const leader = { x: start, y: middle, width: rect.x - start, height: 0 };
      brush.faded(0.45, () => brush.fill(leader, 0, colours.edge));
      brush.fill({ x: rect.x - 2, y: middle - 1, width: 3, height: 3 }, 1.5, colours.edge);
    } else {
      brush.plate({ ...place, y: place.y + 1, height: ROW - 2 }, 4, colours.card, colours.border);
    }
    const plain = isMajor && !highlight.isQuiet(figure) ? colours.text : colours.muted;
    const colour = figure.outline === "error" ? colours.status.error : plain;
    brush.write(text, font, colour, place.x + 4, middle + 0.5);
  }
}
