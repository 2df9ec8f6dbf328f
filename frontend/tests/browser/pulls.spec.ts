import { expect, type Page } from "@playwright/test";
import { net, type OpenedPull, STEM, test } from "./forge";
import { button, card, runCommand, violationsOn } from "./portal";

const GATED = net({ ...STEM, gate: "GELU()" });

const news = (page: Page) => page.getByRole("status", { name: "Pull request" });
const returnTo = (page: Page) => page.evaluate(() => window.dispatchEvent(new Event("focus")));

test("the list pages, filters and marks, and shows a title as text", async ({
  page,
  forge,
  host,
}) => {
  const path = await host("listed");
  const open = (given: object) => forge.call("open_pull", { path, files: GATED, ...given });
  for (let number = 1; number <= 7; number++) await open({ title: `Edit ${number}` });
  await open({ title: "<b>From afar</b>", fork: true, draft: true });
  await forge.call("merge_pull", { path, number: 1 });
  await forge.call("close_pull", { path, number: 2 });

  await page.goto("/p/listed");
  const list = page.getByRole("region", { name: "Pull requests" });
  const rows = list.getByRole("link");
  await expect(rows).toHaveCount(5);
  await expect(rows.first()).toHaveText(/^<b>From afar<\/b>#8 · ada.*DraftFork$/);
  await button(page, "Older pull requests").click();
  await expect(rows.last()).toContainText("Edit 3");
  await expect(button(page, "Older pull requests")).toHaveCount(0);
  expect(await violationsOn(page)).toEqual([]);

  await list.getByRole("radio", { name: "Closed" }).click();
  await expect(rows).toHaveText([/Edit 2/]);
  await list.getByRole("radio", { name: "Merged" }).click();
  await rows.filter({ hasText: "Edit 1" }).click();
  await expect(card(page, "gate")).toHaveAccessibleName(/Added/);
  await expect(page.getByRole("link", { name: /^#1 · merged/ })).toBeVisible();
  await page.goBack();
  await expect(rows).toHaveText([/Edit 1/]);
});

test("a review stays pinned through a force-push and an outage, until Refresh", async ({
  page,
  forge,
  host,
}) => {
  const path = await host("pinned");
  const first = await forge.call<OpenedPull>("open_pull", { path, files: GATED, title: "Gate it" });
  await page.goto("/");
  await runCommand(page, `${first.url}/files`, "Review pull request #1");
  await expect(page).toHaveURL(`/p/pinned/review/${first.base}...${first.head}?pull=1`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Gate it");
  await expect(page.getByRole("link", { name: /^#1 · open/ })).toHaveAttribute("href", first.url);
  await expect(card(page, "gate")).toBeVisible();
  await expect(news(page)).toHaveCount(0);

  const files = net({ ...STEM, norm: "LayerNorm(8)" });
  const next = await forge.call<OpenedPull>("update_pull", { path, number: 1, files, force: true });
  // The server's answer may lag by a few seconds.
  await expect.poll(() => returnTo(page).then(() => news(page).count())).toBe(1);
  await expect(news(page)).toContainText("PR updated");
  expect(await violationsOn(page)).toEqual([]);

  await forge.call("set_offline", { offline: true });
  await page.keyboard.press("r");
  await expect(button(page, "Refresh failed")).toBeVisible();
  await expect(card(page, "gate")).toBeVisible();

  await forge.call("set_offline", { offline: false });
  await news(page).getByRole("button", { name: "Refresh", exact: true }).click();
  await expect(page).toHaveURL(`/p/pinned/review/${next.base}...${next.head}?pull=1`);
  await expect(card(page, "norm")).toHaveAccessibleName(/Added/);
  await expect(news(page)).toHaveCount(0);

  await forge.call("close_pull", { path, number: 1 });
  await page.clock.setFixedTime(Date.now() + 600_000);
  await returnTo(page);
  await expect(page.getByRole("link", { name: /^#1 · closed/ })).toBeVisible();
});

test("each refusal of the forge says what is wrong", async ({ page, forge, host }) => {
  const path = await host("refused");
  const pull = await forge.call<OpenedPull>("open_pull", { path, files: GATED });
  const alert = page.getByRole("alert");
  await page.goto("/p/refused");
  await page.getByLabel("Pull request number or URL").fill("#9");
  await page.keyboard.press("Enter");
  await expect(alert).toContainText("Not found on the forge");

  const lost = await forge.call<OpenedPull>("open_pull", {
    path,
    files: net({ act: "ReLU()" }),
    fork: true,
  });
  await forge.call("drop_pull_ref", { path, number: lost.number });
  await forge.call("forget_commit", { path, commit: lost.head });
  await page.goto(`/p/refused/pull/${lost.number}`);
  await expect(alert).toContainText("The forge no longer has these commits");

  await forge.call("set_rate_limit", { seconds: 1 });
  await page.goto(`/p/refused/pull/${pull.number}`);
  await expect(alert).toContainText("The forge asks to wait");
  await expect(alert.getByRole("link", { name: "Add token" })).toBeVisible();
});
