import { expect, type Locator, type Page } from "@playwright/test";
import { button, code, markedLines, openGraph, REVIEWS, tabTo, test, violationsOn } from "./portal";

const THEMES = [
  ["Paper", "light", "rgb(246, 246, 243)"],
  ["Ink", "dark", "rgb(18, 21, 19)"],
] as const;

const MODEL = "/p/sample/graph?model=convnet.py:ConvNet";
const CONFIGURED = `${MODEL}&call=ConvNet()`;
const REVIEW = `${REVIEWS.gatedMlp}?model=layers.py:Block`;

interface Screen {
  address: string;
  /** The last thing to appear. */
  last: (page: Page) => Locator;
  /** Whether its parts are arranged otherwise in a narrow window. */
  rearranges?: boolean;
  /** The button that opens each dialog, and a text that the dialog ends up with. */
  dialogs?: [button: RegExp, last: RegExp][];
}

const SCREENS: Record<string, Screen> = {
  home: { address: "/", last: (page) => page.getByRole("link", { name: /^sample/ }) },
  project: {
    address: "/p/sample",
    last: (page) => page.getByRole("link", { name: "ConvNet", exact: true }),
    dialogs: [
      [/^Revision/, /Gate the MLP/],
      [/^Copy link/, /cannot be pinned/],
    ],
  },
  model: {
    address: MODEL,
    last: code,
    rearranges: true,
    dialogs: [
      [/^Configured/, /ConvNet\(\)/],
      [/^Review changes/, /Last commit/],
    ],
  },
  "configured model": {
    address: `${CONFIGURED}&inputs=1x4x8x8`,
    last: (page) => button(page, /^Shape mismatch/),
    dialogs: [
      [/^[\d,]+ parameters/, /state_dict keys/],
      [/^Shape mismatch/, /Show its block/],
      [/^Export Python/, /Download/],
    ],
  },
  review: {
    address: REVIEW,
    last: code,
    rearranges: true,
    dialogs: [
      [/^Old checkpoints/, /Added keys/],
      [/^Affected model/, /Transformer/],
      [/^Search and commands/, /Gate the MLP/],
    ],
  },
  "refused call": {
    address: `${REVIEWS.gatedMlp}?call=(`,
    last: (page) => button(page, /^This call could not/),
    dialogs: [[/^This call could not/, /Let Layerdiff choose/]],
  },
  "no changes": { address: REVIEWS.commentsOnly, last: code, rearranges: true },
  error: { address: "/p/sample/review/nothing...HEAD", last: (page) => page.getByRole("alert") },
  "not found": { address: "/nothing", last: (page) => page.getByText("Nothing lives") },
};

async function expectAccessible(page: Page, where: string): Promise<void> {
  for (const [theme, colorScheme, canvas] of THEMES) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("body")).toHaveCSS("background-color", canvas);
    expect.soft(await violationsOn(page), `${where}, in ${theme}`).toEqual([]);
  }
}

for (const [name, { address, last, rearranges, dialogs = [] }] of Object.entries(SCREENS)) {
  test(`axe finds nothing on the ${name} screen or in its dialogs`, async ({ page }) => {
    await page.goto(address);
    await expect(last(page)).toBeVisible();
    await expectAccessible(page, "The screen");
    for (const [opener, text] of dialogs) {
      await button(page, opener).click();
      await expect(page.getByRole("dialog")).toContainText(text);
      await expectAccessible(page, `The dialog of ${opener}`);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog")).toHaveCount(0);
    }
    if (!rearranges) return;
    await page.setViewportSize({ width: 800, height: 900 });
    await expect(page.getByRole("separator").first()).toHaveAttribute(
      "aria-orientation",
      "horizontal",
    );
    await expect(last(page)).toBeVisible();
    await expectAccessible(page, "At 800 pixels");
  });
}

test("axe finds nothing on the shortcut sheet", async ({ page }) => {
  await openGraph(page, REVIEW);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("On a block");
  await expectAccessible(page, "The sheet");
});

test("in forced colours, what is selected has the highlight, and focus a ring of its own", async ({
  page,
}) => {
  await page.emulateMedia({ forcedColors: "active" });
  await openGraph(page, REVIEW);
  const highlight = await page.evaluate(() => {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = "Highlight";
    return getComputedStyle(probe).color;
  });
  const change = page.getByRole("region", { name: "Changes" }).getByRole("button").first();
  const side = page.getByRole("radio", { name: "Diff" });
  for (const selected of [change, side, button(page, /^Block \d/), markedLines(page).first()]) {
    await expect(selected).toHaveCSS("border-left-color", highlight);
    await expect(selected).toHaveCSS("border-left-style", "solid");
  }
  await expect(change).toHaveCSS("outline-style", "none");
  await tabTo(change);
  await expect(change).toHaveCSS("outline-style", "solid");
});
