import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  button,
  card,
  code,
  currentChange,
  graph,
  inspector,
  markedLines,
  openGraph,
  REVIEWS,
  selectedCard,
  test,
} from "./portal";

test("opens a commit's review from the home page and steps through its changes", async ({
  page,
}) => {
  await page.goto("/");
  await page.getByRole("link", { name: /^sample/ }).click();
  await page.getByRole("link", { name: /Gate the MLP/ }).click();
  await expect(page.getByRole("contentinfo")).toContainText("Source comparison · Not executed");
  await page.getByRole("button", { name: /^Transformer/ }).click();
  await expect(card(page, "Transformer")).toBeAttached();

  const changes = page.getByRole("region", { name: "Changes" }).getByRole("button");
  const count = await changes.count();
  const visited: string[] = [];
  for (let index = 0; index < count; index++) {
    await expect(changes.nth(index)).toHaveAttribute("aria-current", "true");
    await expect(selectedCard(page)).toBeInViewport({ ratio: 0.99 });
    await expect(markedLines(page).first()).toBeInViewport();
    visited.push((await selectedCard(page).getAttribute("aria-label")) ?? "");
    await page.getByRole("button", { name: "Next change" }).click();
  }
  expect(visited).toContain("gate, Linear, Added");
  expect(visited).toContain("activation, SiLU, Modified");
  expect(visited).toContain("down, Linear, Inputs changed");
  await expect(changes.first()).toHaveAttribute("aria-current", "true");

  await page.keyboard.press("k");
  await expect(changes.last()).toHaveAttribute("aria-current", "true");
  await page.keyboard.press("j");
  await expect(changes.first()).toHaveAttribute("aria-current", "true");
});

test("the address alone restores the model, the mode and the change", async ({
  page,
  portal,
  context,
}) => {
  portal.git("branch", "--force", "feature/v1.2", "HEAD~3");
  await openGraph(page, "/p/sample/review/HEAD~4...feature/v1.2");
  await page
    .getByRole("button", { name: /^Block\b/ })
    .first()
    .click();
  await expect(card(page, "Block")).toBeAttached();
  await page
    .getByRole("region", { name: "Changes" })
    .getByRole("button", { name: /^down/ })
    .click();
  await page.getByRole("radio", { name: "After" }).click();
  await expect(page).toHaveURL(/HEAD~4\.\.\.feature\/v1\.2\?model=layers\.py:Block&.*mode=after/);

  const other = await context.newPage();
  await openGraph(other, page.url());
  await expect(other.getByRole("radio", { name: "After" })).toBeChecked();
  await expect(currentChange(other)).toContainText("mlp.down");
  await expect(selectedCard(other)).toHaveAccessibleName("down, Linear");
});

test("Before, Diff and After share positions, and only Diff has badges", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  const boxes = () =>
    Promise.all(["x", "up", "activation", "down"].map((title) => card(page, title).boundingBox()));
  await expect(card(page, "activation")).toContainText(/GELU → .*SiLU/);
  const inDiff = await boxes();

  await page.getByRole("radio", { name: "Before" }).click();
  await expect(card(page, "activation")).toHaveAccessibleName("activation, GELU");
  await expect(card(page, "gate")).toHaveCount(0);
  expect(await boxes()).toEqual(inDiff);

  await page.getByRole("radio", { name: "After" }).click();
  await expect(card(page, "gate")).toHaveAccessibleName("gate, Linear");
  expect(await boxes()).toEqual(inDiff);
});

test("a lost residual is a removed addition, on a line of the old side", async ({ page }) => {
  await openGraph(page, `${REVIEWS.lostResidual}?model=layers.py:Block`);
  await graph(page)
    .getByRole("button", { name: /torch\.add, Removed$/ })
    .click();
  await expect(markedLines(page)).toHaveText(/x = x \+ self\.dropout/);
});

test("a changed default lands on the root, with both values", async ({ page }) => {
  await openGraph(page, `${REVIEWS.flippedDefault}?model=convnet.py:ResidualBlock`);
  await expect(selectedCard(page)).toHaveAccessibleName(/^ResidualBlock,.*Modified$/);
  await expect(currentChange(page)).toContainText("True → False");
});

test("the graph follows the cursor, and the code follows the graph across files", async ({
  page,
}) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=transformer.py:Transformer`);
  await code(page).getByText("self.up = nn.Linear").click();
  await expect(selectedCard(page)).toHaveAccessibleName("up, Linear");
  await expect(inspector(page)).toContainText("torch.nn.modules.linear.Linear");

  await button(page, "Collapse all").click();
  await button(page, "Fit to view").click();
  await card(page, "head").click();
  await expect(code(page)).toHaveAccessibleName("Source of transformer.py");
  await expect(markedLines(page).first()).toContainText("self.head = nn.Linear");
});

test("the edited class opens before the models that use it are compared", async ({ page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/graphql", async (route) => {
    if (route.request().postDataJSON().variables.preview === false) await released;
    await route.continue();
  });
  await openGraph(page, REVIEWS.gatedMlp);
  await expect(card(page, "MLP")).toBeAttached();
  const user = page.getByRole("button", { name: /^Transformer/ });
  await expect(user).toContainText("not compared yet");
  release();
  await expect(user).toContainText("4 changes");
});

test("a new model has one side and no changes to step through", async ({ page }) => {
  await openGraph(page, `${REVIEWS.firstCommit}?model=convnet.py:ConvNet`);
  await expect(currentChange(page)).toHaveText("This model is new.");
  await expect(page.getByRole("radio", { name: "Before" })).toBeDisabled();
});

test("other models and changed files are a search away", async ({ page }) => {
  await openGraph(page, REVIEWS.firstCommit);
  await page.getByRole("button", { name: /^Affected model/ }).click();
  await page.getByRole("searchbox").fill("mlp");
  await page.getByRole("option", { name: /^MLP/ }).click();
  await expect(card(page, "MLP")).toBeAttached();

  await page.getByRole("button", { name: /^layers\.py \d+ files/ }).click();
  await page.getByRole("option", { name: "config.py" }).click();
  await expect(code(page)).toContainText("class Config");
});

test("a comment-only commit has no model changes, but its code can be read", async ({ page }) => {
  await page.goto(REVIEWS.commentsOnly);
  await expect(page.getByRole("heading", { name: "No model changes" })).toBeVisible();
  await expect(code(page)).toContainText("Causal self-attention");
  await expect(code(page)).toContainText('"""Self-attention."""');
});

test("only Refresh reads the working tree again", async ({ page, portal }) => {
  const file = join(portal.sample, "convnet.py");
  const original = await readFile(file, "utf8");
  await page.goto("/p/sample/review/HEAD...WORKTREE");
  await expect(page.getByRole("heading", { name: "No model changes" })).toBeVisible();
  try {
    await writeFile(file, original.replace("nn.MaxPool2d(2)", "nn.MaxPool2d(3)"));
    await page.getByRole("button", { name: "Refresh graph diff" }).click();
    await expect(currentChange(page)).toContainText("kernel_size: 2 → 3");
  } finally {
    await writeFile(file, original);
  }
});

test("a disclosure closes on Escape and gives the focus back", async ({ page, portal }) => {
  const file = join(portal.sample, "broken.py");
  try {
    await writeFile(file, "import torch\nclass Broken(torch.nn.Module:\n");
    await page.goto("/p/sample/review/HEAD~1...WORKTREE");
    const trigger = page.getByRole("button", { name: /^Other repository notes/ });
    await trigger.press("Enter");
    await expect(page.getByRole("dialog")).toContainText("broken.py");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await expect(trigger).toBeFocused();
  } finally {
    portal.git("clean", "--force", "broken.py");
  }
});

test("an unknown revision is named, with a way back", async ({ page }) => {
  await page.goto("/p/sample/review/no-such-branch...HEAD");
  await expect(page.getByRole("alert")).toContainText("Unknown revision");
  await expect(page.getByRole("alert")).toContainText("no-such-branch");
  await page.getByRole("link", { name: "Choose revisions" }).click();
  await expect(page.getByRole("combobox", { name: "Base" })).toBeVisible();
});

test("the list of changes quotes the code of an operation", async ({ page }) => {
  await openGraph(page, `${REVIEWS.gatedMlp}?model=layers.py:MLP`);
  await expect(
    page.getByRole("region", { name: "Changes" }).getByRole("button", { name: /^Multiply/ }),
  ).toContainText("hidden * self.gate(x)");
});

test("the sidebar can be resized and hidden, and the graph takes the room", async ({ page }) => {
  await openGraph(page, REVIEWS.gatedMlp);
  const width = async () => (await graph(page).boundingBox())?.width ?? 0;
  const atFirst = await width();
  expect(atFirst).toBeGreaterThan(1440 / 2);
  await page.getByRole("separator", { name: "Resize the sidebar" }).press("ArrowRight");
  await expect.poll(width).toBeLessThan(atFirst);
  await button(page, "Sidebar").click();
  await expect(page.getByRole("region", { name: "Changes" })).toHaveCount(0);
  await expect.poll(width).toBeGreaterThan(atFirst);
});

test("a narrow window gives the graph its whole width, and cuts no tab", async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 900 });
  await openGraph(page, `${REVIEWS.gatedMlp}?model=transformer.py:Transformer`);
  expect((await graph(page).boundingBox())?.width).toBe(800);
  const tabs = page.getByRole("navigation", { name: "Affected models" }).getByRole("button");
  await expect(tabs.filter({ hasText: "not compared yet" })).toHaveCount(0);
  await expect(tabs.last()).toHaveAccessibleName(/^Transformer/);
  for (const tab of await tabs.all()) await expect(tab).toBeInViewport({ ratio: 0.999 });
  await page.getByRole("tab", { name: "Inspector" }).click();
  await expect(inspector(page)).toBeVisible();
});

test("verdicts that could not be fetched can be asked for again", async ({ page }) => {
  await page.route("**/graphql", (route) =>
    route.request().postDataJSON().variables.preview === false ? route.abort() : route.continue(),
  );
  await openGraph(page, REVIEWS.gatedMlp);
  await expect(button(page, /Try again$/)).toBeVisible();
  await page.unroute("**/graphql");
  await button(page, /Try again$/).click();
  await expect(button(page, /^Transformer/)).toContainText("4 changes");
});
