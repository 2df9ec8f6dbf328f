import { expect } from "@playwright/test";
import {
  button,
  card,
  checkpoint,
  code,
  currentChange,
  openGraph,
  REVIEWS,
  searchOf,
  selectedCard,
  test,
} from "./portal";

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

test("a search for models is kept in the address", async ({ page }) => {
  await page.goto("/p/sample");
  await page.getByRole("searchbox", { name: "Search models" }).pressSequentially("block");
  await expect(page).toHaveURL(/\?q=block$/);
  await page.reload();
  const models = page.getByRole("region", { name: "Models" });
  await expect(models.getByRole("link")).toHaveText(["Block", "ResidualBlock"]);
  await models.getByRole("searchbox").fill("zebra");
  await expect(models.getByRole("heading", { name: "No model matches" })).toBeVisible();
});

test("a branch opens the project there, and its changes since it left the default branch", async ({
  page,
  portal,
}) => {
  const tip = portal.git("commit-tree", "HEAD~3^{tree}", "-p", "HEAD~4", "-m", "Try a gate");
  portal.git("branch", "--force", "try/gate", tip);
  await page.goto("/p/sample");
  const branches = page.getByRole("region", { name: "Branches" });
  await expect(branches.getByRole("link").first()).toHaveAccessibleName(/^main .* default$/);
  await branches.getByRole("link", { name: /^try\/gate/ }).click();
  const commits = page.getByRole("region", { name: "Recent commits" }).getByRole("link");
  await expect(commits.first()).toContainText("Try a gate");

  await branches.getByRole("link", { name: "Changes on try/gate" }).click();
  await expect(page.getByRole("banner")).toContainText("Merge base with main");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Try a gate");
  await expect(card(page, "gate")).toHaveAccessibleName("gate, Linear, Added");
});

test("a model opens at a typed revision, with the same block selected", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:MLP&code=hidden");
  await card(page, "down").click();
  await expect(page).toHaveURL(/tile=down/);
  await button(page, "Revision HEAD").click();
  await page.getByRole("searchbox").fill("main~4");
  await page.getByRole("option", { name: /^main~4/ }).click();
  await expect(page).toHaveURL(/rev=main/);
  await expect(card(page, "gate")).toHaveCount(0);
  await expect(selectedCard(page)).toHaveAccessibleName(/^down,/);
});

test("closing a review returns to the model's page as it was", async ({ page }) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:Block");
  await card(page, "mlp").dblclick();
  await card(page, "gate").click();
  await expect(selectedCard(page)).toHaveAccessibleName(/^gate,/);
  const left = searchOf(page.url());

  await button(page, "Review changes").click();
  await page.getByRole("link", { name: /^Last commit/ }).click();
  await button(page, "Next change").click();
  await button(page, /^Transformer/).click();
  await expect(card(page, "Transformer")).toBeAttached();
  await page.reload();
  await button(page, "Close graph diff").click();
  await expect(selectedCard(page)).toHaveAccessibleName(/^gate,/);
  expect(searchOf(page.url())).toEqual(left);
});

test("a call's page is reviewed as its class, and the review links back to either side", async ({
  page,
}) => {
  await openGraph(page, "/p/sample/graph?model=transformer.py:Transformer(Config(depth=1))");
  await button(page, "Review changes").click();
  await page.getByRole("combobox", { name: "Against another revision" }).fill("main~4");
  await page.keyboard.press("Enter");
  await expect(checkpoint(page)).toContainText("Transformer(Config(depth=1))");
  await expect(checkpoint(page)).toContainText("+16,640 parameters");

  await page.getByRole("radio", { name: "Before" }).click();
  await page.getByRole("link", { name: "Open the page of Transformer" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Transformer");
  await expect(button(page, /^Configured/)).toContainText("depth=1");
  await button(page, "Review changes").click();
  await expect(page.getByRole("link", { name: /^Last commit/ })).toContainText("Normalise before");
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

for (const [query, address, last] of [
  ["Projects", "/", /^sample/],
  ["Project", "/p/sample", /^ConvNet$/],
  ["Models", "/p/sample", /^ConvNet$/],
  ["History", "/p/sample", /^Gate the MLP/],
  ["Graph", "/p/sample/graph?model=layers.py:MLP", /^gate,/],
  ["Review", REVIEWS.gatedMlp, /^gate,/],
  ["ModelDiff", REVIEWS.gatedMlp, /^gate,/],
] as const) {
  test(`a connection that is lost during the query ${query} can be tried again`, async ({
    page,
  }) => {
    await page.route("**/graphql", (route) =>
      route.request().postDataJSON().operationName === query ? route.abort() : route.continue(),
    );
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText("The server did not answer");
    await page.unroute("**/graphql");
    await button(page, "Try again").click();
    await expect(page.getByRole("link", { name: last }).or(button(page, last))).toBeVisible();
  });
}

test("a busy server is told from a failure, and can be asked again", async ({ page }) => {
  const message = "the server has more models to read than its queue holds; try again in 3 seconds";
  const errors = [{ message, extensions: { code: "SERVER_BUSY", retryAfter: 3 } }];
  await page.route("**/graphql", (route) =>
    route.request().postDataJSON().operationName === "Graph"
      ? route.fulfill({ status: 503, json: { data: null, errors } })
      : route.continue(),
  );
  await page.goto("/p/sample/graph?model=layers.py:MLP");
  await expect(page.getByRole("alert")).toContainText(`The server is busy${message}`);
  await page.unroute("**/graphql");
  await button(page, "Try again").click();
  await expect(button(page, /^gate,/)).toBeVisible();
});

test("Enter takes the best revision, even if it was typed for before the list came", async ({
  page,
}) => {
  await openGraph(page, "/p/sample/graph?model=layers.py:MLP");
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/graphql", (route) => released.then(() => route.continue()));
  await button(page, "Revision HEAD").click();
  await page.getByRole("searchbox").pressSequentially("normalise");
  release();
  await expect(page.getByRole("option").first()).toContainText("Normalise before");
  await page.keyboard.press("Enter");
  await expect(card(page, "activation")).toHaveAccessibleName("activation, GELU");
});
