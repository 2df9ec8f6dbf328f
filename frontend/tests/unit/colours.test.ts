import { describe, expect, test } from "vitest";
import { COLOURS, channelsOf, forcedColours, mix } from "../../src/theme/colours";
import { EMBLEMS, type Emblem } from "../../src/theme/families";

const emblems = Object.keys(EMBLEMS) as Emblem[];

/** As WCAG 2 defines it. */
function contrast(one: string, other: string): number {
  const [first = 0, second = 0] = [one, other].map((colour) => {
    const [red = 0, green = 0, blue = 0] = channelsOf(colour)
      .map((channel) => channel / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(first / second, second / first);
}

test("the measure of contrast gives the known values", () => {
  expect(contrast("#000000", "#ffffff")).toBeCloseTo(21);
  expect(contrast("#ffffff", "#767676")).toBeCloseTo(4.54);
  expect(mix("#ff0000", 0.2, "#0000ff")).toBe("#3300cc");
});

// A browser test checks that cards have these very colours.
describe.each(emblems)("the %s glyph", (emblem) => {
  test("keeps 3.7:1 on its tile in Ink, which has 16% of a family's colour", () => {
    const { stroke, tile } = COLOURS.ink.glyphs[emblem];
    expect(tile === mix(stroke, 0.16, COLOURS.ink.card)).toBe(!EMBLEMS[emblem].neutral);
    expect(contrast(stroke, tile)).toBeGreaterThanOrEqual(3.7);
  });

  test("keeps 3:1 on its untinted tile in Paper", () => {
    const { stroke, tile } = COLOURS.paper.glyphs[emblem];
    expect(tile).toBe(COLOURS.paper.card);
    expect(contrast(stroke, tile)).toBeGreaterThanOrEqual(3);
  });
});

test("each family has an icon, a name and a colour of its own", () => {
  const families = emblems.filter((emblem) => !EMBLEMS[emblem].neutral);
  expect(families).toHaveLength(15);
  expect(new Set(emblems.map((each) => EMBLEMS[each].Icon)).size).toBe(emblems.length);
  expect(new Set(emblems.map((each) => EMBLEMS[each].name)).size).toBe(emblems.length);
  for (const { glyphs } of Object.values(COLOURS)) {
    expect(new Set(families.map((each) => glyphs[each].stroke)).size).toBe(15);
  }
});

test.each([
  ["#000000", "#ffffff"],
  ["#ffffff", "#000000"],
])("changes stand out in forced colours on %s", (canvas, text) => {
  const { status, glyphs } = forcedColours(canvas, text, "#1aebff");
  expect(glyphs.linear.stroke).toBe(text);
  for (const colour of Object.values(status)) expect(contrast(colour, canvas)).toBeGreaterThan(4.5);
});
