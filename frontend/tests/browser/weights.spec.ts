import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import {
  button,
  card,
  checkpoint,
  inspector,
  markedLines,
  openGraph,
  REVIEWS,
  test,
} from "./portal";

const GATED = `${REVIEWS.gatedMlp}?model=transformer.py:Transformer`;
const CONVNET = "/p/sample/graph?model=convnet.py:ConvNet";

const dialog = (page: Page) => page.getByRole("dialog");

async function submit(page: Page, name: string, text: string) {
  await page.getByRole("textbox", { name, exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("a review shows its verdict, and the keys behind it", async ({ page }) => {
  await openGraph(page, GATED);
  await expect(checkpoint(page)).toContainText("Old checkpoints fail to load");
  await expect(checkpoint(page)).toContainText("+66,560 parameters");
  await expect(checkpoint(page)).toContainText("Transformer(Config())");
  await expect(button(page, /^MLP/).and(page.getByTitle("layers.py:MLP"))).toContainText(
    "fails to load",
  );
  await checkpoint(page).getByRole("button").focus();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Added keys" }).getByRole("listitem")).toHaveText([
    "blocks.{0..3}.mlp.gate.bias [256]",
    "blocks.{0..3}.mlp.gate.weight [256, 64]",
  ]);
  await page.keyboard.press("Escape");
  await expect(checkpoint(page).getByRole("button")).toBeFocused();
});

test("a model that loads does not hide one that may not", async ({ page }) => {
  await openGraph(page, "/p/sample/review/HEAD~8...HEAD~7?model=layers.py:MLP");
  await expect(checkpoint(page)).toContainText("Old checkpoints load");
  await expect(button(page, /^Affected model/)).toHaveAccessibleName(/1 may not load/);
  await button(page, /^Transformer .* may not load/).click();
  await button(page, /^Unknown whether old checkpoints load/).click();
  await expect(dialog(page).getByRole("heading", { name: /^Not proven/ })).toBeVisible();
});

test("a typed call is kept in the address, and a bad one is refused in place", async ({ page }) => {
  await openGraph(page, GATED);
  await checkpoint(page).getByRole("button").click();
  await submit(page, "Call", "Transformer(<b>");
  await expect(dialog(page).getByRole("alert")).toContainText("Transformer(<b>");
  await expect(page.getByText("This call could not be used")).toBeVisible();
  await submit(page, "Call", "Transformer(Config(depth=1))");
  await expect(dialog(page)).toContainText("blocks.0.mlp.gate.bias");
  await page.reload();
  await expect(checkpoint(page)).toContainText("+16,640 parameters");
  await checkpoint(page).getByRole("button").click();
  await button(page, "Let Layerdiff choose").click();
  await expect(dialog(page)).toContainText("(+66,560)");
  await expect(page).not.toHaveURL(/call=/);
});

test("a change that the call does not reach is marked", async ({ page }) => {
  await openGraph(page, `${GATED}&call=Transformer(Config(depth=0))`);
  await expect(checkpoint(page)).toContainText("Old checkpoints load");
  await expect(button(page, /^Transformer .* loads$/)).toHaveAttribute("aria-current");
  await expect(page.getByRole("region", { name: "Changes" })).toContainText("not reached");
  await expect(checkpoint(page)).toContainText(/\d of \d changes not reached/);
  await expect(card(page, "gate")).toHaveAccessibleName(/Not reached by this call/);
});

test("a revision that does not construct links to its line", async ({ page, portal }) => {
  const file = join(portal.sample, "convnet.py");
  const source = await readFile(file, "utf8");
  try {
    await writeFile(
      file,
      source.replace("self.pool =", "assert classes > 10\n        self.pool ="),
    );
    await openGraph(page, "/p/sample/review/HEAD...WORKTREE");
    await expect(checkpoint(page)).toContainText("This revision does not construct");
    await checkpoint(page)
      .getByRole("button", { name: /^convnet\.py:\d+$/ })
      .click();
    await expect(markedLines(page)).toContainText("assert classes > 10");
    await openGraph(page, `${CONVNET}&rev=WORKTREE&call=ConvNet()`);
    await expect(page.getByRole("alert")).toContainText("Does not construct");
  } finally {
    await writeFile(file, source);
  }
});

test("a model is configured from a suggestion, and goes back", async ({ page }) => {
  await openGraph(page, CONVNET);
  await button(page, "Configured").click();
  await page.getByRole("list", { name: "Suggested calls" }).getByRole("button").first().click();
  await expect(page).toHaveURL(/call=ConvNet/);
  await page.keyboard.press("Escape");
  await card(page, "head").click();
  await expect(card(page, "head")).toContainText("330 parameters");
  await expect(inspector(page)).toContainText("330");
  await button(page, "38,378 parameters").click();
  await page.getByRole("searchbox", { name: "Search keys" }).fill("conv1");
  await expect(page.getByRole("list", { name: "Keys" })).toHaveText(
    "blocks.{0,1}.conv1.weight [32, 32, 3, 3]",
  );
  await page.getByRole("searchbox").clear();
  await page.keyboard.press("Escape");
  await button(page, "As written").click();
  await expect(card(page, "head")).not.toContainText("parameters");
});

test("a configured address can go back to its class", async ({ page }) => {
  await openGraph(page, `${CONVNET}(classes=2)`);
  await button(page, "As written").click();
  await expect(page).toHaveURL(/model=convnet\.py:ConvNet$/);
});

test("shapes are labelled as inferred, and a mismatch is marked on its card", async ({ page }) => {
  await openGraph(page, `${CONVNET}&call=ConvNet()`);
  await button(page, "Infer shapes").click();
  await submit(page, "Inputs", "1x(");
  await expect(dialog(page).getByRole("alert")).toContainText("1x(");
  await submit(page, "Inputs", "1x3x32x32");
  await expect(page.getByText("Shapes inferred")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(card(page, "head")).toHaveAccessibleName(/\[1, 10\] inferred/);
  await button(page, /^Shapes inferred/).click();
  await submit(page, "Inputs", "1x4x32x32");
  await button(page, "Show its block").click();
  await expect(card(page, "stem\\[0\\]")).toHaveAccessibleName(/Mismatch/);
  await expect(inspector(page)).toContainText(/1\D+4\D+32\D+32/);
});

test("Python is exported, or refused in place", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=convnet.py:ResidualBlock");
  await button(page, "Export Python").click();
  await expect(dialog(page).getByRole("alert")).toContainText("channels");
  await openGraph(page, `${CONVNET}&call=ConvNet()`);
  await button(page, "Export Python").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download").click(),
  ]);
  expect(download.suggestedFilename()).toBe("convnet_export.py");
  expect(await readFile(await download.path(), "utf8")).toContain("class ConvNet(nn.Module):");
});
