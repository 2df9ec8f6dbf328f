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

const CONFIGURED = "/p/sample/graph?model=convnet.py:ConvNet&call=ConvNet()";

const DISCLOSURES: [name: string, address: string, button: RegExp, last: RegExp][] = [
  ["verdict", REVIEWS.gatedMlp, /^Old checkpoints/, /Added keys/],
  ["refused call", `${REVIEWS.gatedMlp}?call=(`, /^This call could not/, /Let Layerdiff choose/],
  ["call", "/p/sample/graph?model=convnet.py:ConvNet", /^Configured/, /ConvNet\(\)/],
  ["keys", CONFIGURED, /^[\d,]+ parameters/, /state_dict keys/],
  ["mismatch", `${CONFIGURED}&inputs=1x4x8x8`, /^Shape mismatch/, /Show its block/],
  ["export", CONFIGURED, /^Export Python/, /Download/],
];

async function violationsOn(page: Page): Promise<string[]> {
  await expect(
    page.getByRole("status", { includeHidden: true }).filter({ hasText: /…$/ }),
  ).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

for (const [theme, colorScheme, canvas] of [
  ["Paper", "light", "rgb(246, 246, 243)"],
  ["Ink", "dark", "rgb(18, 21, 19)"],
] as const) {
  for (const [name, address, last] of SCREENS) {
    test(`axe finds nothing on the ${name} screen in ${theme}`, async ({ page }) => {
      await page.emulateMedia({ colorScheme });
      await page.goto(address);
      await expect(last(page)).toBeVisible();
      await expect(page.locator("body")).toHaveCSS("background-color", canvas);
      expect(await violationsOn(page)).toEqual([]);
    });
  }
  for (const [name, address, button, last] of DISCLOSURES) {
    test(`axe finds nothing around the ${name} disclosure in ${theme}`, async ({ page }) => {
      await page.emulateMedia({ colorScheme });
      await page.goto(address);
      await expect(page.getByRole("button", { name: button })).toBeVisible();
      expect(await violationsOn(page)).toEqual([]);
      await page.getByRole("button", { name: button }).click();
      await expect(page.getByRole("dialog")).toContainText(last);
      expect(await violationsOn(page)).toEqual([]);
    });
  }
}
