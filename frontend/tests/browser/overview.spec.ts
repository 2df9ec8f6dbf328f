import { expect, type Page } from "@playwright/test";
import { COLOURS, channelsOf } from "../../src/theme/colours";
import { EMBLEMS, type Emblem } from "../../src/theme/families";
import { decode } from "./pixels";
import { card, graph, openGraph, REVIEWS, selectedCard, test, violationsOn } from "./portal";

const REVIEW = `${REVIEWS.gatedMlp}?model=layers.py:MLP`;
const TALL = "/p/sample/graph?model=transformer.py:Transformer&open=*";

const overview = (page: Page) => graph(page).getByRole("img", { name: /^Overview of \d+ blocks/ });
const minimap = (page: Page) => graph(page).getByRole("img", { name: "Minimap" });

async function zoomOut(page: Page, presses: number) {
  for (let press = 0; press < presses; press++) await page.keyboard.press("-");
}

async function openOverview(page: Page, address: string) {
  await openGraph(page, address);
  await page.keyboard.press("0");
  await zoomOut(page, 6);
  await expect(overview(page)).toBeVisible();
}

/** The review's one edited block, found by the colour of its outline. */
async function findEdit(page: Page, colour = COLOURS.paper.status.modified) {
  const pixels = await decode(page, await graph(page).screenshot());
  const box = pixels.find(colour);
  if (!box) throw new Error("No outline is on screen");
  const { left, right, top, bottom } = box;
  const middle = { x: Math.floor((left + right) / 2), y: Math.floor((top + bottom) / 2) };
  const inwards = Array.from({ length: right - left }, (_, step) => right - 1 - step);
  const thickness = inwards.findIndex((x) => pixels.at(x, middle.y) !== colour);
  return { middle, thickness, width: right - left };
}

for (const deviceScaleFactor of [1, 2]) {
  test.describe(`at a pixel ratio of ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor });
    test("the overview's outlines are two sharp pixels wide at any zoom", async ({ page }) => {
      await openOverview(page, REVIEW);
      const near = await findEdit(page);
      await zoomOut(page, 4);
      const far = await findEdit(page);
      expect(far.width).toBeLessThan(0.6 * near.width);
      expect([near.thickness, far.thickness]).toEqual([
        2 * deviceScaleFactor,
        2 * deviceScaleFactor,
      ]);
    });
  });
}

test("a change is still on show at the furthest zoom", async ({ page }) => {
  await openOverview(page, REVIEW);
  await zoomOut(page, 20);
  expect((await findEdit(page, COLOURS.paper.status.added)).width).toBeGreaterThanOrEqual(7);
});

test("the overview names the block under the pointer, and a click goes in to it", async ({
  page,
}) => {
  await openOverview(page, REVIEW);
  const { middle } = await findEdit(page);
  await graph(page).hover({ position: middle });
  await expect(page.getByRole("tooltip")).toContainText("Modified");
  const title = await page.getByRole("tooltip").getByRole("strong").innerText();
  await graph(page).click({ position: middle });
  await expect(overview(page)).toHaveCount(0);
  await expect(selectedCard(page)).toHaveAccessibleName(new RegExp(`^${title.trim()},.*Modified`));
  await expect(selectedCard(page)).toBeInViewport();
});

test("the overview follows a pan, and a drag selects nothing", async ({ page }) => {
  await openOverview(page, REVIEW);
  const [{ middle }, address] = [await findEdit(page), page.url()];
  await graph(page).hover({ position: middle });
  await page.mouse.down();
  await graph(page).hover({ position: { x: middle.x + 150, y: middle.y + 40 } });
  await page.mouse.up();
  expect((await findEdit(page)).middle).toEqual({ x: middle.x + 150, y: middle.y + 40 });
  expect(page.url()).toBe(address);
});

test("the keyboard keeps its place under the overview", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=convnet.py:ConvNet");
  await card(page, "ConvNet").focus();
  await page.keyboard.press("ArrowDown");
  await expect(card(page, "images")).toBeFocused();
  await zoomOut(page, 7);
  await expect(overview(page)).toBeVisible();
  await expect(card(page, "stem")).toHaveCount(0);
  await expect(card(page, "images")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(card(page, "stem")).toBeFocused();
});

test("the overview follows the theme, and takes forced colours", async ({ page }) => {
  await openOverview(page, REVIEW);
  const shows = async (colour: string) =>
    Boolean((await decode(page, await graph(page).screenshot())).find(colour));
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => shows(COLOURS.ink.status.modified)).toBe(true);
  expect(await shows(COLOURS.ink.glyphs.linear.tile)).toBe(true);
  await page.emulateMedia({ forcedColors: "active" });
  await expect.poll(() => shows(COLOURS.ink.glyphs.linear.tile)).toBe(false);
  expect((await findEdit(page, COLOURS.ink.status.modified)).thickness).toBe(2);
});

test("a chosen theme holds inside the graph, whatever the system prefers", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("layerdiff-theme", "ink"));
  await openOverview(page, REVIEW);
  const pixels = await decode(page, await graph(page).screenshot());
  expect(pixels.at(2, Math.floor(pixels.height / 2))).toBe(COLOURS.ink.canvas);
  expect(pixels.find(COLOURS.ink.status.modified)).toBeDefined();
});

test("the minimap shows when the graph does not fit, and M overrules that", async ({ page }) => {
  await openGraph(page, TALL);
  await expect(minimap(page)).toBeVisible();
  await page.keyboard.press("f");
  await expect(minimap(page)).toHaveCount(0);
  await page.keyboard.press("m");
  await expect(minimap(page)).toBeVisible();
  await page.keyboard.press("m");
  await page.keyboard.press("0");
  await expect(overview(page)).toHaveCount(0);
  await expect(minimap(page)).toHaveCount(0);
});

test("a click or a drag on the minimap moves the view", async ({ page }) => {
  await openGraph(page, TALL);
  const { width = 0, height = 0 } = (await minimap(page).boundingBox()) ?? {};
  await expect(card(page, "output")).not.toBeInViewport();
  await minimap(page).click({ position: { x: width / 2, y: height - 2 } });
  await expect(card(page, "output")).toBeInViewport();
  await page.mouse.down();
  await minimap(page).hover({ position: { x: width / 2, y: 1 } });
  await page.mouse.up();
  await expect(card(page, "Transformer")).toBeInViewport();
});

test("the minimap marks the changes", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:Block&open=*`);
  const pixels = await decode(page, await minimap(page).screenshot());
  expect(pixels.find(COLOURS.paper.status.added)).toBeDefined();
});

for (const [theme, colorScheme] of [
  ["paper", "light"],
  ["ink", "dark"],
] as const) {
  test(`axe finds nothing on the overview and the minimap in ${theme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openOverview(page, REVIEW);
    const { middle } = await findEdit(page, COLOURS[theme].status.modified);
    await page.keyboard.press("m");
    await graph(page).hover({ position: middle });
    await expect(page.getByRole("tooltip")).toBeVisible();
    await expect(minimap(page)).toBeVisible();
    expect(await violationsOn(page)).toEqual([]);
  });

  test(`the page's glyphs have the colours whose contrast is tested, in ${theme}`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await openGraph(page, "/p/sample/graph?model=layers.py:MLP");
    const cards: [string, Emblem][] = [
      ["up", "linear"],
      ["output", "output"],
      ["MLP", "composite"],
    ];
    for (const [title, emblem] of cards) {
      const icon = card(page, title).locator("svg").first();
      const { stroke, tile } = COLOURS[theme].glyphs[emblem];
      await expect(icon, EMBLEMS[emblem].name).toHaveCSS(
        "color",
        `rgb(${channelsOf(stroke).join(", ")})`,
      );
      const pixels = await decode(page, await icon.locator("..").screenshot());
      const shown = channelsOf(pixels.at(4, Math.floor(pixels.height / 2)));
      // Browsers round a blend in their own way.
      const errors = channelsOf(tile).map((channel, at) => Math.abs(channel - (shown[at] ?? 0)));
      expect(Math.max(...errors)).toBeLessThanOrEqual(1);
    }
  });
}
