/** Copy link, on every view. */

import { expect, type Page } from "@playwright/test";
import { button, openGraph, REVIEWS, searchOf, test } from "./portal";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

async function copyLink(page: Page): Promise<string> {
  await button(page, "Copy link").click();
  await expect(button(page, "Link copied")).toBeVisible();
  return clipboard(page);
}

test("a review's link has commit ids for names", async ({ page, portal }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?mode=after&change=2`);
  const link = await copyLink(page);
  const range = portal.git("rev-parse", "HEAD~4", "HEAD~3").replace("\n", "...");
  expect(new URL(link).pathname).toBe(`/p/sample/review/${range}`);
  expect(searchOf(link)).toEqual({ model: "layers.py:MLP", mode: "after", change: "2" });
});

for (const address of [
  "/p/sample?rev=main~2&q=net",
  "/p/sample/graph?model=convnet.py:ConvNet&rev=main~2&call=ConvNet()&overlay=parameters",
]) {
  test(`the link of ${address} pins its revision and keeps the rest`, async ({ page, portal }) => {
    await page.goto(address);
    expect(searchOf(await copyLink(page))).toEqual({
      ...searchOf(portal.url + address),
      rev: portal.git("rev-parse", "main~2"),
    });
  });
}

test("a link says that the working tree cannot be pinned", async ({ page, portal }) => {
  await page.goto("/p/sample/review/HEAD...WORKTREE");
  await button(page, "Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("The working tree cannot be pinned");
  expect(await clipboard(page)).toContain(`${portal.git("rev-parse", "HEAD")}...WORKTREE`);
});

test("with no clipboard, the link is shown selected", async ({ page, portal }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await page.goto("/p/sample?rev=main");
  await button(page, "Copy link").click();
  const link = `${portal.url}/p/sample?rev=${portal.git("rev-parse", "main")}`;
  await expect(page.getByRole("textbox", { name: "Link" })).toBeFocused();
  expect(await page.evaluate(() => String(getSelection()))).toBe(link);
  await page.keyboard.press("Escape");
  await expect(button(page, "Copy link")).toBeFocused();
});
