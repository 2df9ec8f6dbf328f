/** A repository whose every name tries to be markup, to turn the text round, or to fill the page. */

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { button, code, currentChange, graph, inspector, palette, runCommand, test } from "./portal";

const MARKUP = `<img src=x onerror=alert(1)>"'&amp;`;
const TURN = "\u202e";
const LONG = "W".repeat(150);
const PROJECT = `${MARKUP} #?%41${TURN}${LONG}`;
const FILE = `${MARKUP} #${TURN}${LONG}.py`;
const BRANCH = `<img/src=x>"'&#%41${TURN}${LONG}`;
const TITLE = `${MARKUP} ${TURN}${LONG.repeat(10)}`;
const AUTHOR = `&lt;"a'${TURN}${LONG}`;
const MODEL = `Net${LONG}`;
const ATTRIBUTE = `${MARKUP}${TURN}${LONG}`;

const source = (width: number) => `from torch import nn
class ${MODEL}(nn.Module):
    def __init__(self):
        super().__init__()
        self.add_module("""${ATTRIBUTE}""", nn.Linear(4, ${width}))
    def forward(self, x):
        return getattr(self, """${ATTRIBUTE}""")(x)
class Other(${MODEL}):
    pass
`;

/** No markup became an element, and nothing pushed the page or its controls out of the window. */
async function expectIntact(page: Page): Promise<void> {
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  for (const area of [page.locator("html"), page.locator("main"), page.locator(".masthead")]) {
    expect(await area.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  }
}

test("hostile names stay text, and in their place, on every screen", async ({ page, portal }) => {
  const folder = join(portal.sample, "..", PROJECT);
  const git = (...words: string[]) => portal.git("-C", folder, ...words);
  await mkdir(folder);
  git("init", "--quiet", "--initial-branch", "main");
  for (const width of [8, 16]) {
    await writeFile(join(folder, FILE), source(width));
    git("add", ".");
    git("commit", "--message", TITLE, "--author", `${AUTHOR} <a@example.invalid>`);
    if (width === 8) git("switch", "--quiet", "--create", BRANCH);
  }
  await page.setViewportSize({ width: 800, height: 900 });
  await page.goto(await portal.serve(folder));
  await expect(page.getByRole("link", { name: PROJECT })).toContainText(TITLE);
  await expectIntact(page);

  await page.getByRole("link", { name: PROJECT }).click();
  await page.getByRole("link", { name: BRANCH }).first().click();
  await expect(button(page, `Revision ${BRANCH}`)).toBeVisible();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(PROJECT);
  await expect(page.getByRole("heading", { name: FILE })).toBeVisible();
  await expect(page.getByRole("region", { name: "Recent commits" })).toContainText(AUTHOR);
  await expectIntact(page);

  await page.getByRole("link", { name: MODEL, exact: true }).click();
  await graph(page).getByRole("button", { name: ATTRIBUTE }).first().dispatchEvent("click");
  await expect(inspector(page).getByRole("heading", { level: 2 })).toHaveText(ATTRIBUTE);
  await expect(code(page)).toHaveAccessibleName(`Source of ${FILE}`);
  // The mark is shown as a sign, so that it cannot disguise the code after it.
  await expect(code(page)).toContainText(`${MARKUP}•${LONG}`);
  await expectIntact(page);

  await page.goBack();
  await page.getByRole("link", { name: `Changes on ${BRANCH}` }).click();
  await expect(currentChange(page)).toContainText(ATTRIBUTE);
  await page.reload();
  await expect(currentChange(page)).toContainText("out_features: 8 → 16");
  await expect(page.getByRole("heading", { level: 1 })).toContainText(TITLE);
  await expect(button(page, "Close graph diff")).toBeInViewport({ ratio: 0.99 });
  await expectIntact(page);

  await button(page, "Search and commands").click();
  await page.keyboard.type("<img");
  for (const text of [PROJECT, FILE, BRANCH, TITLE, ATTRIBUTE]) {
    await expect(palette(page)).toContainText(text);
  }
  const results = palette(page).getByRole("listbox");
  expect(await results.evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  await expectIntact(page);
  await page.keyboard.press("Escape");
  await runCommand(page, "Close graph diff");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(PROJECT);
});

test("the browser refuses a script that was written into the page", async ({ context }) => {
  const page = await context.newPage();
  await page.goto("/");
  const refused = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.blockedURI));
        document.body.append(Object.assign(document.createElement("script"), { text: "0" }));
      }),
  );
  expect(refused).toBe("inline");
});
