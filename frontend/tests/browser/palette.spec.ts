/** The palette, the shortcut sheet and the themes. */

import { expect } from "@playwright/test";
import {
  button,
  card,
  currentChange,
  openGraph,
  palette,
  REVIEWS,
  runCommand,
  test,
} from "./portal";

test("the palette goes to a project, a model, a branch and a commit", async ({ page }) => {
  await page.goto("/nothing/here");
  await runCommand(page, "sample");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("sample");
  await runCommand(page, "convnet", /^ConvNet convnet\.py/);
  await expect(card(page, "ConvNet")).toBeAttached();
  await runCommand(page, "main");
  await expect(button(page, "Revision main")).toBeVisible();
  await runCommand(page, "gate the", "Gate the MLP");
  await expect(card(page, "gate")).toHaveAccessibleName("gate, Linear, Added");
});

test("the palette reviews a typed range, or a typed commit", async ({ page }) => {
  await page.goto("/p/sample");
  await runCommand(page, "HEAD~3...HEAD~2");
  await expect(currentChange(page)).toContainText("True → False");
  await runCommand(page, "HEAD~8", "Review commit HEAD~8");
  await expect(page).toHaveURL(/review\/EMPTY\.\.\.[0-9a-f]{40}$/);
});

test("the palette has a review's commands, changes and models", async ({ page }) => {
  await openGraph(page, REVIEWS.gatedMlp);
  await runCommand(page, "down inputs", "down");
  await expect(currentChange(page)).toContainText("down · Inputs changed");
  await runCommand(page, "Show After");
  await expect(page.getByRole("radio", { name: "After" })).toBeChecked();

  await button(page, "Search and commands").click();
  await palette(page)
    .getByRole("group", { name: "Affected models" })
    .getByRole("option", { name: /^Block\b/ })
    .click();
  await expect(card(page, "Block")).toBeAttached();
  await expect(page.getByRole("radio", { name: "After" })).toBeChecked();
});

test("the palette takes its keys from a field, and gives the focus back", async ({ page }) => {
  await page.goto("/p/sample");
  const field = page.getByRole("searchbox", { name: "Search models" });
  await field.click();
  await page.keyboard.press("Meta+k");
  await page.keyboard.type("zebra?");
  await expect(palette(page).getByText("Nothing matches.")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(palette(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(palette(page)).toHaveCount(0);
  await expect(field).toBeFocused();
});

test("Enter runs the first result after a deletion too", async ({ page }) => {
  await page.goto("/");
  await button(page, "Search and commands").click();
  await page.keyboard.type("shortcutz");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
});

test("the shortcut sheet lists the keys of the page that it is on", async ({ page }) => {
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await openGraph(page, REVIEWS.gatedMlp);
  await page.keyboard.press("?");
  for (const row of ["Next changeJ", "Fit to viewF", "Move the blockShift", "ZoomCtrl + scroll"]) {
    await expect(sheet).toContainText(row);
  }
  await page.keyboard.press("j");
  await page.keyboard.press("Escape");
  await expect(sheet).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Review tools" })).toContainText("1 of");

  await page.getByRole("link", { name: "Layerdiff" }).click();
  await expect(page.getByRole("heading", { name: "Projects" })).toBeVisible();
  await page.keyboard.press("?");
  await expect(sheet.getByRole("term")).toHaveText(["Search and commands", "Keyboard shortcuts"]);
});

test("a chosen theme overrides the system's, and is remembered", async ({ page }) => {
  const [paper, ink] = ["rgb(246, 246, 243)", "rgb(18, 21, 19)"];
  const body = page.locator("body");
  await page.goto("/");
  await runCommand(page, "Theme: Ink");
  await expect(body).toHaveCSS("background-color", ink);
  await page.reload();
  await expect(body).toHaveCSS("background-color", ink);
  await expect(page.getByRole("banner")).toHaveCSS("background-color", "rgb(23, 26, 24)");

  await page.emulateMedia({ colorScheme: "dark" });
  await runCommand(page, "Theme: Paper");
  await expect(body).toHaveCSS("background-color", paper);
  await runCommand(page, "Theme: System");
  await expect(body).toHaveCSS("background-color", ink);
});
