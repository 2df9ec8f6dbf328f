import { expect } from "@playwright/test";
import { button, test, violationsOn } from "./portal";

test("the explorer completes, runs and describes queries", async ({ page }) => {
  await page.goto("/explorer");
  const result = page.getByRole("textbox", { name: "Result" });
  await button(page, "Run").click();
  await expect(result).toContainText('"name": "sample"');

  const query = page.getByRole("textbox", { name: "Query" });
  await query.fill("");
  await query.pressSequentially("{ forgeH");
  await page.getByRole("option", { name: /^forgeHosts/ }).click();
  await expect(query).toContainText("{ forgeHosts");

  await query.fill("query ($name: String!) { project(name: $name) { name } }");
  await page.getByRole("textbox", { name: "Variables" }).fill('{"name": "absent"}');
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(result).toContainText("UNKNOWN_PROJECT");

  const schema = page.getByRole("region", { name: "Schema" });
  await schema.getByRole("button", { name: "Review!", exact: true }).click();
  await expect(schema).toContainText("What differs between the models of two revisions.");
  expect(await violationsOn(page)).toEqual([]);
});

test("a link looks the same whichever page was open before", async ({ page }) => {
  const link = page
    .getByRole("region", { name: "Schema" })
    .getByRole("listitem")
    .getByRole("button")
    .first();
  await page.goto("/explorer");
  const colour = await link.evaluate((element) => getComputedStyle(element).color);

  await page.goto("/p/sample/captures");
  await button(page, "Portal").click();
  await page.getByRole("menuitem", { name: "GraphQL explorer" }).click();
  await expect(link).toHaveCSS("color", colour);
});
