import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { COLOURS } from "../../src/theme/colours";
import { decode } from "./pixels";
import { graph, openGraph, REVIEWS, test, violationsOn } from "./portal";

const REVIEW = `${REVIEWS.gatedMlp}?model=layers.py:MLP`;

async function choose(page: Page, name: string) {
  await page.getByRole("button", { name: "Export picture" }).click();
  await page.getByRole("menuitem", { name, exact: true }).click();
}

async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), choose(page, name)]);
  return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
}

/** Strictly, as XML. */
function parse(page: Page, content: Buffer) {
  return page.evaluate((source) => {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    const elements = [...svg.querySelectorAll("*")];
    const texts = (part: string) =>
      [...svg.querySelectorAll(`${part} text`)].map((text) => text.textContent);
    return {
      size: ["width", "height"].map((name) => Number(svg.getAttribute(name))),
      tags: [...new Set(elements.map(({ tagName }) => tagName))],
      paints: elements.flatMap((each) =>
        ["fill", "stroke"].flatMap((name) => each.getAttribute(name) ?? []),
      ),
      caption: texts("#caption"),
      cards: texts("#cards"),
      legend: texts("#legend"),
    };
  }, content.toString());
}

const PLAIN_TAGS = /^(svg|title|style|g|text|tspan|rect|path|circle|ellipse|line|polyline)$/;

test("an SVG says what the cards say, in plain shapes and with its own fonts", async ({
  page,
  portal,
}) => {
  await openGraph(page, REVIEW);
  const { name, content } = await download(page, "Download SVG");
  const [base, head] = ["HEAD~4", "HEAD~3"].map((name) =>
    portal.git("rev-parse", name).slice(0, 7),
  );
  expect(name).toBe(`MLP-${base}-${head}-diff.svg`);
  const svg = await parse(page, content);
  expect(svg.caption).toEqual([
    "MLP",
    "sample · layers.py",
    `Diff · ${base} → ${head} · Source comparison · Not executed`,
  ]);
  expect(svg.cards).toEqual(expect.arrayContaining(["gate", "Linear", "Added", "IN 0", "IN 1"]));
  expect(svg.cards).toContainEqual(expect.stringContaining(" → "));
  expect(svg.legend).toEqual(expect.arrayContaining(["Linear", "Activation", "Added", "Modified"]));
  expect(svg.legend).not.toContain("Convolution");
  expect(svg.tags.filter((tag) => !PLAIN_TAGS.test(tag))).toEqual([]);
  expect(svg.paints.filter((paint) => !/^(#[0-9a-f]{6}|none)$/i.test(paint))).toEqual([]);
  expect(svg.paints).toContain(COLOURS.paper.glyphs.linear.stroke);
  const references = String(content).match(/(?<=url\()[^,]*|href=/g);
  expect(references).toEqual(["data:font/woff2;base64", "data:font/woff2;base64"]);
});

test("a PNG is the same picture at twice the size, in Ink or in Paper", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await openGraph(page, REVIEW);
  const { size } = await parse(page, (await download(page, "Download SVG")).content);
  for (const [item, { canvas, status }] of [
    ["Download PNG", COLOURS.ink],
    ["Download PNG in Paper", COLOURS.paper],
  ] as const) {
    const pixels = await decode(page, (await download(page, item)).content);
    expect([pixels.width / 2, pixels.height / 2]).toEqual(size);
    expect(pixels.at(0, 0)).toBe(canvas);
    expect(pixels.find(status.added)).toBeDefined();
  }
});

test("a PNG can be copied, and a browser that refuses is reported", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openGraph(page, REVIEW);
  await choose(page, "Copy PNG");
  await expect(graph(page).getByRole("status")).toHaveText("Copied the PNG");
  const types = await page.evaluate(async () => (await navigator.clipboard.read())[0]?.types);
  expect(types).toEqual(["image/png"]);

  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await choose(page, "Copy PNG");
  await expect(graph(page).getByRole("alert")).toContainText("did not allow copying");
});

const ODD_MODELS = String.raw`from torch import nn


class Hostile(nn.Module):
    def __init__(self):
        super().__init__()
        self.parts = nn.Sequential()
        self.parts.add_module("</text><script>&", nn.ReLU())
        self.parts.add_module("bell\x07\ufffe", nn.ReLU())
        self.parts.add_module("W" * 200, nn.ReLU())

    def forward(self, x):
        return self.parts(x)


class Deep(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(*[nn.Linear(4, 4) for _ in range(800)])

    def forward(self, x):
        return self.layers(x)
`;

test.describe("odd models", () => {
  const address = (call: string) =>
    `/p/sample/graph?rev=WORKTREE&model=odd.py:${call}&open=*&unfold=*`;
  test.beforeEach(({ portal }) => writeFile(join(portal.sample, "odd.py"), ODD_MODELS));
  test.afterEach(({ portal }) => rm(join(portal.sample, "odd.py")));

  test("hostile names stay text, and long ones stay on their cards", async ({ page }) => {
    await openGraph(page, address("Hostile()"));
    const { name, content } = await download(page, "Download SVG");
    expect(name).toBe("Hostile-Working-tree.svg");
    const { tags, cards } = await parse(page, content);
    expect(tags.filter((tag) => !PLAIN_TAGS.test(tag))).toEqual([]);
    expect(cards).toContainEqual(expect.stringContaining("</text><script>&"));
    expect(cards).toContainEqual(expect.stringContaining("bell"));
    expect(cards).toContainEqual(expect.stringMatching(/WWW…$/));
    expect(
      (await decode(page, (await download(page, "Download PNG")).content)).width,
    ).toBeGreaterThan(0);

    await page.setContent(String(content));
    const overhangs = await page.evaluate(async () => {
      await document.fonts.ready;
      return [...document.querySelectorAll("#cards > g")].flatMap((card) => {
        const { right = 0 } = card.querySelector("rect")?.getBoundingClientRect() ?? {};
        return [...card.querySelectorAll("text")].map(
          (text) => text.getBoundingClientRect().right - right,
        );
      });
    });
    expect(Math.max(...overhangs)).toBeLessThan(0);
  });

  test("a graph too large for a PNG says so, and is still an SVG", async ({ page }) => {
    await openGraph(page, address("Deep()"));
    await choose(page, "Download PNG");
    await expect(graph(page).getByRole("alert")).toContainText("too large for a PNG");
    const { cards } = await parse(page, (await download(page, "Download SVG")).content);
    expect(cards).toContain("800 of 800");
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the menu works by keyboard, and axe finds nothing on it when ${colorScheme}`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await openGraph(page, REVIEW);
    await page.getByRole("button", { name: "Export picture" }).press("Enter");
    await expect(page.getByRole("menuitem", { name: "Download SVG", exact: true })).toBeFocused();
    expect(await violationsOn(page)).toEqual([]);
    await page.keyboard.press("Enter");
    await expect(graph(page).getByRole("status")).toContainText(/^Downloaded MLP-.*\.svg/);
  });
}
