/** Whole journeys with no mouse, and no focus placed by the test. */

import { expect, type Locator } from "@playwright/test";
import {
  button,
  card,
  checkpoint,
  code,
  currentChange,
  graph,
  inspector,
  markedLines,
  selectedCard,
  tabTo,
  test,
} from "./portal";

async function activate(target: Locator, key?: "Shift+Tab"): Promise<void> {
  await tabTo(target, key);
  await target.page().keyboard.press("Enter");
}

test("browses to a model, walks its blocks and changes the revision", async ({ page }) => {
  const { keyboard } = page;
  await page.goto("/");
  await activate(page.getByRole("link", { name: /^sample/ }));
  await tabTo(page.getByRole("searchbox", { name: "Search models" }));
  await keyboard.type("mlp");
  await activate(page.getByRole("link", { name: "MLP", exact: true }));

  await expect(graph(page)).toHaveAttribute("aria-busy", "false");
  await tabTo(card(page, "MLP"));
  await keyboard.press("ArrowDown");
  await expect(card(page, "x")).toBeFocused();
  await keyboard.press("ArrowDown");
  await expect(card(page, "up")).toBeFocused();
  await expect(inspector(page)).toContainText("torch.nn.modules.linear.Linear");
  await expect(markedLines(page).first()).toContainText("self.up = nn.Linear");

  await activate(button(page, /^Revision/), "Shift+Tab");
  await keyboard.type("normalise");
  await expect(page.getByRole("option").first()).toContainText("Normalise before");
  await keyboard.press("Enter");
  await expect(card(page, "activation")).toHaveAccessibleName("activation, GELU");
});

test("reviews a commit: its changes, sides, verdict, code and other models", async ({ page }) => {
  const { keyboard } = page;
  await page.goto("/p/sample");
  await activate(page.getByRole("link", { name: /^Gate the MLP/ }));
  await expect(graph(page)).toHaveAttribute("aria-busy", "false");

  await expect(selectedCard(page)).toHaveAccessibleName("activation, SiLU, Modified");
  await keyboard.press("j");
  await expect(selectedCard(page)).toHaveAccessibleName("gate, Linear, Added");
  await keyboard.press("k");
  await expect(selectedCard(page)).toHaveAccessibleName("activation, SiLU, Modified");
  await keyboard.press("b");
  await expect(selectedCard(page)).toHaveAccessibleName("activation, GELU");
  await keyboard.press("d");

  await activate(checkpoint(page).getByRole("button"));
  await expect(page.getByRole("list", { name: "Added keys" })).toContainText("gate.weight");
  await keyboard.press("Escape");
  await expect(checkpoint(page).getByRole("button")).toBeFocused();
  await activate(
    page.getByRole("region", { name: "Changes" }).getByRole("button", { name: /^gate/ }),
  );
  await expect(selectedCard(page)).toHaveAccessibleName("gate, Linear, Added");

  await tabTo(code(page));
  // The line above is the old activation's.
  await keyboard.press("ArrowUp");
  await expect(selectedCard(page)).toHaveAccessibleName("activation, SiLU, Modified");

  await activate(button(page, /^Affected model/), "Shift+Tab");
  await keyboard.type("transformer");
  await keyboard.press("Enter");
  await expect(currentChange(page)).toContainText("blocks[i]");
  await activate(button(page, "Close graph diff"), "Shift+Tab");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("sample");
});
