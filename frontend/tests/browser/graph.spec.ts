import { expect } from "@playwright/test";
import { card, graph, inspector, openGraph, REVIEWS, selectedCard, test } from "./portal";

test("a frame collapses to a summary of its changes, and opens again in place", async ({
  page,
}) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:Block`);
  await expect(card(page, "gate")).toBeAttached();
  await expect(card(page, "query")).toHaveCount(0);
  await page.getByRole("button", { name: "Fit to view" }).click();
  const before = await card(page, "mlp").boundingBox();

  await page.getByRole("button", { name: "Collapse mlp" }).click();
  await expect(card(page, "gate")).toHaveCount(0);
  await expect(card(page, "mlp")).toHaveAccessibleName(/2 added inside, 1 modified inside/);

  await page.getByRole("button", { name: "Expand mlp" }).click();
  await expect(card(page, "gate")).toBeVisible();
  expect((await card(page, "mlp").boundingBox())?.y).toBeCloseTo(before?.y ?? Number.NaN, 0);
});

test("a double click opens a frame", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:Block");
  await card(page, "attention").dblclick();
  await expect(card(page, "query")).toBeAttached();
  await expect(selectedCard(page)).toHaveAccessibleName("attention, Attention");
});

test("the arrow keys walk the blocks and open frames", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=convnet.py:ConvNet");
  await card(page, "ConvNet").focus();
  await page.keyboard.press("ArrowDown");
  await expect(card(page, "images")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(card(page, "stem")).toBeFocused();
  await expect(inspector(page)).toContainText("Convolution → Normalization → Activation → Pooling");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("button", { name: "Collapse stem" })).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expect(selectedCard(page)).toHaveAccessibleName("stem[0], Conv2d");
  await expect(selectedCard(page)).toBeFocused();
});

test("a change's outline is two screen pixels wide at any zoom", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  // An outline is decoration, so it has no role to be found by.
  const outline = card(page, "gate").locator("..").locator("rect").last();
  const measure = () =>
    outline.evaluate((rect: SVGRectElement) => {
      const zoom = rect.getBoundingClientRect().width / rect.width.baseVal.value;
      return { zoom, pixels: Number.parseFloat(getComputedStyle(rect).strokeWidth) * zoom };
    });
  await card(page, "up").click();
  await expect(selectedCard(page)).toHaveAccessibleName(/^up,/);
  expect((await measure()).pixels).toBeCloseTo(2, 1);
  for (let press = 0; press < 5; press++)
    await page.getByRole("button", { name: "Zoom out" }).click();
  await expect.poll(async () => (await measure()).zoom).toBeLessThan(0.5);
  await expect.poll(async () => (await measure()).pixels).toBeCloseTo(2, 1);
});

test("the legend lists only the families on show", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:MLP");
  await page.getByRole("button", { name: "Blocks", exact: true }).click();
  await expect(graph(page).getByRole("listitem")).toHaveText([
    "Linear",
    "Activation",
    "Arithmetic / merge",
    "Input",
    "Output",
    "Composite module",
  ]);
});
