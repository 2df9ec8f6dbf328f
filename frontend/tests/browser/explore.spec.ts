import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import {
  button,
  card,
  currentChange,
  graph,
  inspector,
  openGraph,
  REVIEWS,
  selectedCard,
  test,
  violationsOn,
} from "./portal";

const TRANSFORMER = "/p/sample/graph?model=transformer.py:Transformer(Config(depth=3))";
const MLP = "/p/sample/graph?model=layers.py:MLP";

async function cornerOf(locator: Locator) {
  const { x = Number.NaN, y = Number.NaN } = (await locator.boundingBox()) ?? {};
  return { x: Math.round(x), y: Math.round(y) };
}

/** Lines are decoration, with no role. This counts the points along them that lie on a card. */
function pointsOnCards(page: Page): Promise<number> {
  return graph(page).evaluate((region) => {
    const cards = [...region.querySelectorAll("[data-tile]")].map((card) =>
      card.getBoundingClientRect(),
    );
    const points = [...region.querySelectorAll<SVGPathElement>(".wire")].flatMap((path) =>
      Array.from({ length: Math.floor(path.getTotalLength() / 3) }, (_, index) =>
        path.getPointAtLength(3 * index).matrixTransform(path.getScreenCTM() ?? undefined),
      ),
    );
    if (points.length === 0) throw new Error("There are no lines");
    return points.filter(({ x, y }) =>
      cards.some((at) => at.left < x && x < at.right && at.top + 1 < y && y < at.bottom - 1),
    ).length;
  });
}

test("a repeat unfolds into its copies, and the address brings them back", async ({ page }) => {
  await openGraph(page, TRANSFORMER);
  await expect(card(page, "blocks")).toContainText("Block × 3");
  await button(page, "Expand blocks").click();
  await button(page, "Unfold blocks[0–2] × 3").click();
  await expect(card(page, "blocks\\[2\\]")).toHaveAccessibleName(/3 of 3/);

  await page.reload();
  await card(page, "blocks\\[1\\]").click();
  await expect(inspector(page)).toContainText("2 of 3 identical blocks");
  await page.keyboard.press("o");
  await expect(selectedCard(page)).toHaveAccessibleName(/^blocks\[0–2\], Block.*× 3/);
  await expect(card(page, "blocks\\[1\\]")).toHaveCount(0);
});

test("a search finds a block in a folded copy, by keyboard alone", async ({ page }) => {
  await openGraph(page, TRANSFORMER);
  await page.keyboard.press("/");
  await page.keyboard.type("gate");
  await expect(page.getByRole("option")).toHaveText([/^gateLinear in blocks\.0\.mlp$/]);
  await page.keyboard.type(" blocks.22");
  await page.keyboard.press("Backspace");
  await expect(page.getByRole("option")).toHaveText([/in blocks\.2\.mlp$/]);
  await page.keyboard.press("Enter");
  await expect(card(page, "gate")).toBeFocused();
  await expect(card(page, "gate")).toBeInViewport({ ratio: 0.99 });
  await expect(inspector(page)).toContainText("blocks.2.mlp.gate");

  await page.keyboard.press("/");
  await page.keyboard.type("no such block");
  await expect(page.getByRole("dialog")).toContainText("No block matches");
});

test("tracing quietens what is not upstream, or not downstream", async ({ page }) => {
  await openGraph(page, MLP);
  const quiet = graph(page).locator("[data-quiet]").getByRole("button");
  await card(page, "activation").click();
  await button(page, "Trace upstream").click();
  await expect(quiet).toHaveText([/^gate/, /^Multiply/, /^down/, /^output/]);
  await page.keyboard.press("n");
  await expect(quiet).toHaveText([/^gate/]);
  await page.keyboard.press("u");
  await expect(quiet).toHaveText([/^x/, /^up/, /^gate/]);
  await expect(button(page, "Trace downstream")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Escape");
  await expect(quiet).toHaveCount(0);
});

test("a card with several tensors numbers its ports, and the inspector leads along them", async ({
  page,
}) => {
  await openGraph(page, MLP);
  await expect(card(page, "Multiply").getByText("IN 1")).toHaveAttribute("title", "other");
  await expect(card(page, "down")).not.toContainText("IN");
  await card(page, "Multiply").click();
  await expect(inspector(page).getByRole("term")).toContainText(["IN 0", "IN 1", "OUT"]);
  await inspector(page).getByRole("button", { name: "gate" }).click();
  await expect(selectedCard(page)).toHaveAccessibleName(/^gate,/);
});

test("a dragged card stays where it is dropped, with no line through a card", async ({ page }) => {
  await openGraph(page, MLP);
  const offset = async () => {
    const [moved, still] = [await cornerOf(card(page, "down")), await cornerOf(card(page, "x"))];
    return { x: moved.x - still.x, y: moved.y - still.y };
  };
  const [home, from] = [await offset(), await cornerOf(card(page, "down"))];
  await page.mouse.move(from.x + 100, from.y + 20);
  await page.mouse.down();
  await page.mouse.move(from.x + 400, from.y - 40, { steps: 5 });
  await page.mouse.up();
  await expect
    .poll(() => cornerOf(card(page, "down")))
    .toEqual({ x: from.x + 300, y: from.y - 60 });
  expect(await pointsOnCards(page)).toBe(0);

  await expect(page).toHaveURL(/move=/);
  await page.reload();
  await expect.poll(async () => (await offset()).x).toBeGreaterThan(home.x + 200);
  await button(page, "More view options").click();
  await page.getByRole("menuitem", { name: "Put dragged blocks back" }).click();
  await expect(page).not.toHaveURL(/move=/);
  await expect.poll(async () => (await offset()).x).toBeLessThan(home.x + 50);
});

test("a card moved by keyboard has one place in Before, Diff and After", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  await card(page, "down").click();
  const home = await cornerOf(card(page, "down"));
  for (let press = 0; press < 3; press++) await page.keyboard.press("Shift+ArrowLeft");
  await expect(page).toHaveURL(/move=[^&]*:-60:0/);
  await expect.poll(async () => (await cornerOf(card(page, "down"))).x).toBeLessThan(home.x - 45);
  const moved = await cornerOf(card(page, "down"));
  for (const [key, name] of [
    ["b", "Before"],
    ["a", "After"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(page.getByRole("radio", { name })).toBeChecked();
    expect(await cornerOf(card(page, "down"))).toEqual(moved);
  }
});

test("a card dropped on another keeps the place where it landed", async ({ page }) => {
  await openGraph(page, MLP);
  const from = await cornerOf(card(page, "down"));
  await page.mouse.move(from.x + 100, from.y + 20);
  await page.mouse.down();
  await page.mouse.move(from.x + 140, from.y - 20, { steps: 5 });
  await page.mouse.up();
  await expect(page).toHaveURL(/move=down:\d+:0$/);
});

test("a refresh after an edit keeps the selection, and without one the view", async ({
  page,
  portal,
}) => {
  await openGraph(page, `${MLP}&rev=WORKTREE&tile=down`);
  await page.keyboard.press("-");
  await expect.poll(async () => (await card(page, "down").boundingBox())?.width).toBeLessThan(250);
  const [place, old] = [await cornerOf(card(page, "down")), await graph(page).elementHandle()];
  await page.keyboard.press("r");
  await old?.waitForElementState("hidden");
  await expect.poll(() => cornerOf(card(page, "down"))).toEqual(place);

  const file = join(portal.sample, "layers.py");
  try {
    await writeFile(
      file,
      (await readFile(file, "utf8")).replace("self.up(x)", "self.up(x.relu())"),
    );
    await page.keyboard.press("r");
    await expect(card(page, "ReLU")).toBeAttached();
    await expect(selectedCard(page)).toHaveAccessibleName(/^down,/);
  } finally {
    portal.git("checkout", "--quiet", "layers.py");
  }
});

test("a refresh stays on its change, and an edit names the class that it adds", async ({
  page,
  portal,
}) => {
  const file = join(portal.sample, "layers.py");
  const edit = async (old: string, next: string) =>
    writeFile(file, (await readFile(file, "utf8")).replace(old, next));
  try {
    await edit("nn.SiLU()", "nn.SiLU() if config.smooth else nn.ReLU()");
    await openGraph(page, "/p/sample/review/HEAD...WORKTREE?model=layers.py:MLP");
    await expect(currentChange(page)).toContainText(/^activation · Adds ReLU/);
    await edit("self.up = nn.Linear(", "self.up = nn.Bilinear(1, ");
    await page.keyboard.press("r");
    await expect(page).toHaveURL(/change=2/);
    await expect(currentChange(page)).toContainText(/^activation · Adds ReLU/);
  } finally {
    portal.git("checkout", "--quiet", "layers.py");
  }
});

test("an arrow key enters the graph, and the focus outlives its card", async ({ page }) => {
  await openGraph(page, `${TRANSFORMER}&tile=blocks.0.mlp.gate`);
  await page.keyboard.press("ArrowDown");
  await expect(card(page, "gate")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(selectedCard(page)).toHaveCount(0);
  await page.keyboard.press("w");
  await expect(card(page, "Transformer")).toBeFocused();
});

test("a removed line goes round the tile that was put in its way", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  await expect(graph(page).locator("g[data-status=removed]")).toHaveCount(1);
  expect(await pointsOnCards(page)).toBe(0);
});

test("a replaced layer is one tile, with both types", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  await expect(card(page, "activation").getByRole("deletion")).toHaveText(/GELU/);
  await expect(card(page, "activation").getByRole("insertion")).toHaveText(/SiLU/);
});

test("the overlay gives each card its share of the parameters", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:MLP(Config())");
  await button(page, "Show shares of the parameters").click();
  await expect(card(page, "up")).toHaveAccessibleName(/33\.\d% of the parameters/);
  await expect(card(page, "activation")).not.toContainText("%");
  await openGraph(page, MLP);
  await expect(button(page, "Show shares of the parameters")).toHaveCount(0);
});

test("in forced colours, glyphs take the text colour and the selection the highlight", async ({
  page,
}) => {
  await page.emulateMedia({ forcedColors: "active" });
  await openGraph(page, MLP);
  await card(page, "up").click();
  const system = (colour: string) =>
    page.evaluate((name) => {
      const probe = document.body.appendChild(document.createElement("i"));
      probe.style.color = name;
      return getComputedStyle(probe).color;
    }, colour);
  await expect(card(page, "up").locator("svg")).toHaveCSS("color", await system("CanvasText"));
  const outline = card(page, "up").locator("..").locator(".selection-outline");
  await expect(outline).toHaveCSS("stroke", await system("Highlight"));
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing while tracing and searching, in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openGraph(page, `${TRANSFORMER}&overlay=parameters&trace=up`);
    await button(page, "Expand blocks").click();
    await card(page, "token_embedding").click();
    await expect(selectedCard(page)).toHaveAccessibleName(/^token_embedding/);
    expect(await violationsOn(page)).toEqual([]);
    await page.keyboard.press("/");
    await page.keyboard.type("linear");
    // The field names its active option only once the typing has paused.
    await expect(page.getByRole("searchbox")).toHaveAttribute(
      "aria-activedescendant",
      (await page.getByRole("option", { name: /^query/ }).getAttribute("id")) ?? "",
    );
    expect(await violationsOn(page)).toEqual([]);
  });
}
