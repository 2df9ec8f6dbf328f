import { expect } from "@playwright/test";
import { card, code, currentChange, test } from "./portal";

test("finds a model and opens its graph beside its source", async ({ page }) => {
  await page.goto("/p/sample");
  await page.getByRole("searchbox", { name: "Search models" }).fill("attent");
  await expect(page.getByRole("region", { name: "Models" }).getByRole("link")).toHaveText([
    "Attention",
  ]);
  await page.getByRole("link", { name: "Attention", exact: true }).click();
  await expect(card(page, "query")).toBeVisible();
  await expect(code(page)).toContainText("class Attention(nn.Module):");
});

test("compares a typed revision with one picked from the list", async ({ page }) => {
  await page.goto("/p/sample");
  await page.getByRole("combobox", { name: "Base" }).fill("main~5");
  await page.getByRole("combobox", { name: "Head" }).fill("normalise");
  await page.getByRole("option", { name: /Normalise before the output head/ }).click();
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page).toHaveURL(/review\/main~5\.\.\.[0-9a-f]+$/);
  await expect(currentChange(page)).toContainText("norm");
});

test("markup in a commit's title stays text", async ({ page, portal }) => {
  const title = "<b>Bold</b> & <i>proud</i>";
  const commit = portal.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", title);
  await page.goto(`/p/sample?rev=${commit}`);
  await page.getByRole("link", { name: title }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
});

for (const [address, heading] of [
  ["/p/nothing", "Unknown project"],
  ["/p/sample/graph?model=layers.py:Nothing", "Unknown model"],
  ["/p/sample/review/HEAD", "Page not found"],
  ["/nothing/here", "Page not found"],
] as const) {
  test(`${address} says "${heading}"`, async ({ page }) => {
    await page.goto(address);
    await expect(page.getByRole("heading", { name: heading })).toBeVisible();
  });
}

test("a lost connection can be tried again", async ({ page }) => {
  await page.route("**/graphql", (route) => route.abort(), { times: 1 });
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("The server did not answer");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("link", { name: /^sample/ })).toBeVisible();
});
