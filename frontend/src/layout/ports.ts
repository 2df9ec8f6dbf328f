/** Where lines meet a card. The spacings leave room for labels such as `IN 0` and `OUT 0`. */

export const PORT_SPACING = 32;
export const OUTLET_SPACING = 44;
export const PORT_MARGIN = 16;

/** The distance of each outlet from the card's left edge. One is in the middle, for the spine. */
export function outletPlaces(width: number, count: number): number[] {
  const middle = Math.floor((count - 1) / 2);
  const spacing = Math.min(OUTLET_SPACING, (width / 2 - PORT_MARGIN) / (count - 1 - middle));
  return Array.from({ length: count }, (_, index) =>
    Math.round(width / 2 + (index - middle) * spacing),
  );
}
