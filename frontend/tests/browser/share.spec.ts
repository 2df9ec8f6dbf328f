import type { Page } from "@playwright/test";
import { expect } from "@playwright/test";
import {
  button,
  card,
  checkpoint,
  code,
  currentChange,
  REVIEWS,
  test,
  violationsOn,
} from "./portal";

async function share(page: Page, title?: string): Promise<string> {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  if (title) await page.getByRole("textbox", { name: "Title" }).fill(title);
  // A link that is being made will open, so its dialog must stay to show it.
  await page.route("/graphql", async (route) => {
    if (route.request().postData()?.includes("mutation Share")) await page.keyboard.press("Escape");
    await route.continue();
  });
  await button(page, "Create link").click();
  return page.getByRole("textbox", { name: "Share link" }).inputValue();
}

test("a guest opens a review where it was shared, with no way into the portal", async ({
  page,
}) => {
  await page.goto(`${REVIEWS.gatedMlp}?model=layers.py:MLP&change=2`);
  await expect(currentChange(page)).toHaveText("gate · Added");
  const link = await share(page, "<b>Gate</b> the MLP");
  await page.getByText(/A guest can read/).click();
  await expect(page.getByRole("list", { name: "Shared files" })).toContainText("layers.py");
  expect(await violationsOn(page)).toEqual([]);

  const refused: string[] = [];
  page.on("response", async (response) => {
    if (!response.request().headers().authorization) return;
    const body = await response.text();
    if (body.includes('"errors"')) refused.push(body);
  });
  await page.goto(link);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Gate</b> the MLP");
  await expect(currentChange(page)).toHaveText("gate · Added");
  await expect(card(page, "gate")).toBeVisible();
  await expect(code(page)).toContainText("self.gate");
  await expect(page.getByRole("banner").getByRole("link")).toHaveCount(0);
  expect(await violationsOn(page)).toEqual([]);

  await checkpoint(page).getByRole("button").first().click();
  await expect(page.getByRole("heading", { name: /^Added keys/ })).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Call" })).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("Block");
  await page.getByRole("option", { name: /^Block/ }).click();
  await expect(card(page, "mlp")).toBeVisible();
  expect(refused).toEqual([]);
});

test("a graph is shared with its call, and a revoked link says so", async ({ page }) => {
  await page.goto("/p/sample/graph?model=layers.py:MLP&call=MLP(Config())");
  await expect(card(page, "gate")).toBeVisible();
  const link = await share(page, "The MLP");
  await page.goto(link);
  await expect(card(page, "gate")).toBeVisible();
  await expect(page.getByRole("region", { name: "Model tools" })).toContainText("49,728");

  await page.goto("/p/sample/settings");
  const row = page.getByRole("group", { name: "The MLP", exact: true });
  await expect(row).toContainText(/Graph of MLP\(Config\(\)\) at [0-9a-f]{7} /);
  await button(page, "Revoke the link to The MLP").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
  await expect(row).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Share links" })).toBeFocused();
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("this link was revoked");
});
