import { expect, test } from "@playwright/test";
import { card, checkpoint, markedLines, openGraph, REVIEWS } from "../browser/portal";

test("an installed portal shows a review, and lacks no file", async ({ page }) => {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (response) => {
    if (response.status() >= 400) faults.push(`${response.status()} ${response.url()}`);
  });
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  await expect(card(page, "gate")).toHaveAccessibleName("gate, Linear, Added");
  await expect(checkpoint(page)).toContainText("Old checkpoints fail to load");
  await expect(markedLines(page).first()).toBeVisible();
  expect(faults).toEqual([]);
});
