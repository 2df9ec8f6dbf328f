import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { code, REVIEWS, test } from "./portal";

const SCREENS: [name: string, address: string, last: (page: Page) => Locator][] = [
  ["home", "/", (page) => page.getByRole("link", { name: /^sample/ })],
  ["project", "/p/sample", (page) => page.getByRole("link", { name: "ConvNet" })],
  ["model", "/p/sample/graph?model=transformer.py:Transformer", code],
  ["review", `${REVIEWS.gatedMlp}?model=layers.py:Block`, code],
  ["no changes", REVIEWS.commentsOnly, code],
  ["error", "/p/sample/review/nothing...HEAD", (page) => page.getByRole("alert")],
];

for (const [theme, colorScheme, canvas] of [
  ["Paper", "light", "rgb(246, 246, 243)"],
  ["Ink", "dark", "rgb(18, 21, 19)"],
] as const) {
  for (const [name, address, last] of SCREENS) {
    test(`axe finds nothing on the ${name} screen in ${theme}`, async ({ page }) => {
      await page.emulateMedia({ colorScheme });
      await page.goto(address);
      await expect(last(page)).toBeVisible();
      await expect(
        page.getByRole("status", { includeHidden: true }).filter({ hasText: /…$/ }),
      ).toHaveCount(0);
      await expect(page.locator("body")).toHaveCSS("background-color", canvas);
      const { violations } = await new AxeBuilder({ page }).analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect(found).toEqual([]);
    });
  }
}
