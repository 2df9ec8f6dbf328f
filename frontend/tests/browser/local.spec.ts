/** Uncommitted work: the local modes, and a review that the disk moves away from. */

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import {
  card,
  code,
  currentChange,
  inspector,
  openGraph,
  REVIEWS,
  runCommand,
  test,
} from "./portal";

const WORKING = "/p/sample/review/HEAD...WORKTREE";

const stale = (page: Page) => page.getByRole("status", { name: "Stale" });

async function edit(file: string, from: string | RegExp, to: string): Promise<void> {
  await writeFile(file, (await readFile(file, "utf8")).replace(from, to));
}

const setPool = (folder: string, size: number) =>
  edit(join(folder, "convnet.py"), /MaxPool2d\(\d+\)/, `MaxPool2d(${size})`);

test.afterEach(({ portal }) => {
  portal.git("reset", "--hard");
  portal.git("clean", "--force");
});

test("an edit makes a review stale, and nothing on it moves until Refresh", async ({
  page,
  portal,
}) => {
  await setPool(portal.sample, 3);
  await edit(join(portal.sample, "layers.py"), "nn.SiLU()", "nn.Tanh()");
  await openGraph(page, `${WORKING}?model=layers.py:MLP`);
  await expect(stale(page)).toHaveCount(0);

  await setPool(portal.sample, 44);
  await expect(stale(page)).toBeVisible();
  // Neither this model nor its file was fetched before the edit.
  await page.getByRole("button", { name: /^ConvNet/ }).click();
  await expect(currentChange(page)).toContainText("kernel_size: 2 → 3");
  await expect(code(page)).toContainText("MaxPool2d(3)");
  expect((await new AxeBuilder({ page }).include(".toolbar").analyze()).violations).toEqual([]);

  await stale(page).getByRole("button", { name: "Refresh" }).click();
  await expect(currentChange(page)).toContainText("kernel_size: 2 → 44");
  await expect(code(page)).toContainText("MaxPool2d(44)");
  await expect(stale(page)).toHaveCount(0);
});

test("coming back to the window finds a new file without waiting", async ({ page, portal }) => {
  await page.clock.install({ time: 0 });
  await page.goto(WORKING);
  await expect(page.getByRole("heading", { name: "No model changes" })).toBeVisible();
  await page.clock.pauseAt(3_600_000);
  await writeFile(join(portal.sample, "new.py"), "");
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(stale(page)).toBeVisible();
});

test("a check that began before the edit does not answer for the return", async ({
  page,
  portal,
}) => {
  await page.clock.install({ time: 0 });
  await page.goto(WORKING);
  await expect(page.getByRole("heading", { name: "No model changes" })).toBeVisible();
  await page.clock.pauseAt(3_600_000);
  const comeBack = () => page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await page.route(
    "**/graphql",
    async (route) => {
      const response = await route.fetch();
      await writeFile(join(portal.sample, "new.py"), "");
      await comeBack();
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await comeBack();
  await expect(stale(page)).toBeVisible();
});

test("files that the server no longer keeps ask for Refresh", async ({ page, portal }) => {
  await setPool(portal.sample, 3);
  await page.route("**/graphql", (route) =>
    route.continue({
      postData: route
        .request()
        .postData()
        ?.replace(/WORKTREE@\w+/, `WORKTREE@${"0".repeat(64)}`),
    }),
  );
  await page.goto(WORKING);
  await expect(page.getByRole("alert")).toContainText("This view is stale");
  await page.unroute("**/graphql");
  await page.getByRole("alert").getByRole("button", { name: "Refresh" }).click();
  await expect(currentChange(page)).toContainText("kernel_size: 2 → 3");
});

test("a model's page keeps its code with its graph", async ({ page, portal }) => {
  await openGraph(page, "/p/sample/graph?model=convnet.py:ConvNet&rev=WORKTREE&code=hidden");
  await setPool(portal.sample, 44);
  await expect(stale(page)).toBeVisible();
  await page.getByRole("button", { name: "Code pane" }).click();
  await expect(code(page)).toContainText("MaxPool2d(2)");
});

test("a project offers working, staged and unstaged changes", async ({ page, portal }) => {
  await setPool(portal.sample, 3);
  portal.git("add", "convnet.py");
  await setPool(portal.sample, 44);
  for (const [name, values] of [
    ["Working changes", "2 → 44"],
    ["Staged", "2 → 3"],
    ["Unstaged", "3 → 44"],
  ] as const) {
    await page.goto("/p/sample");
    await page.getByRole("link", { name, exact: true }).click();
    await expect(currentChange(page)).toContainText(`kernel_size: ${values}`);
  }
});

test("branch changes start where HEAD left the branch", async ({ page, portal }) => {
  const diverged = portal.git("commit-tree", "HEAD~5^{tree}", "-p", "HEAD~1", "-m", "Diverge");
  portal.git("branch", "--force", "release/1", diverged);
  await page.goto("/p/sample");
  await page.getByRole("button", { name: /^Branch changes/ }).click();
  await page.getByRole("option", { name: "release/1" }).click();
  await expect(page.getByRole("banner")).toContainText("Merge base with release/1");
  await expect(page.getByRole("button", { name: /^Block\b/ })).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(
    portal.git("log", "-1", "--format=%s"),
  );
});

const NET = `from torch import nn
class Net(nn.Module):
    def __init__(self, norm=nn.LayerNorm):
        super().__init__()
        self.norm = norm(4)
    def forward(self, x):
        return self.norm(x)
`;

test("an untracked model is new, before the first commit and in a linked worktree", async ({
  page,
  portal,
}) => {
  const [fresh, linked] = [join(portal.sample, "../fresh"), join(portal.sample, "../linked")];
  portal.git("init", "--quiet", fresh);
  portal.git("worktree", "add", "--quiet", "--detach", linked, "HEAD~2");
  for (const folder of [fresh, linked]) await writeFile(join(folder, "net.py"), NET);
  const url = await portal.serve(fresh, linked);
  for (const project of ["fresh", "linked"]) {
    await page.goto(`${url}/p/${project}`);
    await page.getByRole("link", { name: "Working changes" }).click();
    await expect(currentChange(page)).toHaveText("This model is new.");
    await expect(code(page)).toHaveAccessibleName("Source of net.py");
  }
});

test("a class that a caller may override is labelled", async ({ page, portal }) => {
  await writeFile(join(portal.sample, "net.py"), NET);
  await openGraph(page, "/p/sample/graph?model=net.py:Net&rev=WORKTREE");
  await expect(card(page, "norm")).toContainText("LayerNorm · default class");
  await card(page, "norm").click();
  await expect(inspector(page)).toContainText("A caller may pass another");
});

test("an operation is named with the module around it", async ({ page }) => {
  await openGraph(page, `${REVIEWS.lostResidual}?model=transformer.py:Transformer`);
  const changes = page.getByRole("region", { name: "Changes" });
  await changes.getByRole("button", { name: /^Add/ }).click();
  await expect(currentChange(page)).toContainText(/^Add in blocks\[i\]/);
  await expect(changes).toContainText("blocks[i]");
});

test("an edit in a file with no model is reachable from a model's review", async ({
  page,
  portal,
}) => {
  await setPool(portal.sample, 3);
  await writeFile(join(portal.sample, "train.py"), "EPOCHS = 90\n");
  await openGraph(page, `${WORKING}?code=hidden`);
  await runCommand(page, "train.py");
  await expect(code(page)).toHaveText("EPOCHS = 90");
});
