import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { net, type OpenedPull, STEM, startForge, TOKEN, test } from "./forge";
import { button, card, violationsOn } from "./portal";

const dialog = (page: Page) => page.getByRole("dialog").or(page.getByRole("alertdialog"));
const confirm = (page: Page, name: string) => dialog(page).getByRole("button", { name }).click();
const model = (page: Page) => page.getByRole("link", { name: "Net", exact: true });

test("a private repository says why it was not fetched, takes a token, and can be removed", async ({
  page,
  forge,
  host: _allowsTheForge,
}) => {
  const url = await forge.call("create", { path: "team/secret", files: net(STEM), private: true });
  await page.goto("/");
  await button(page, "Add project").click();
  await page.getByLabel("Repository URL").fill("git@example.invalid:team/secret.git");
  await page.keyboard.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("SSH is not supported");
  expect(await violationsOn(page)).toEqual([]);
  await page.getByLabel("Repository URL").fill(url);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/could not be fetched.*token/);

  await page.getByRole("link", { name: "Layerdiff" }).click();
  await expect(page.getByRole("link", { name: /^sample/ })).toBeVisible();
  await page.getByRole("link", { name: /^secret.*Fetch failed/ }).click();
  await button(page, "Add token").click();
  await page.getByLabel("Access token").fill(TOKEN);
  await page.keyboard.press("Enter");
  await expect(model(page)).toBeVisible();

  await page.goto("/");
  await button(page, "Add project").click();
  await page.getByLabel("Repository URL").fill(`${url}/tree/main`);
  await page.keyboard.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("already the project secret");
  await expect(button(page, "Add anyway")).toBeVisible();
  await page.getByRole("link", { name: "Open it" }).click();

  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page.getByRole("region", { name: "Recent jobs" })).toContainText("Failed");
  expect(await violationsOn(page)).toEqual([]);
  expect(await page.content()).not.toContain(TOKEN);
  await button(page, "Remove project").click();
  await expect(button(page, "Cancel")).toBeFocused();
  await confirm(page, "Remove project");
  await expect(page.getByRole("link", { name: /^sample/ })).toBeVisible();
  await expect(page.getByRole("link", { name: /^secret/ })).toHaveCount(0);
});

test("Refresh updates the page in place, and an unreachable forge leaves it readable", async ({
  page,
  forge,
  host,
}) => {
  const path = await host("daily");
  await page.goto("/p/daily");
  const base = page.getByRole("combobox", { name: "Base" });
  await base.fill("typed");
  await page.keyboard.press("Tab");
  await forge.call("push", { path, files: { "notes.txt": "" }, message: "Take notes" });
  await button(page, "Refresh").click();
  await expect(page.getByRole("link", { name: /^Take notes/ })).toBeVisible();
  await expect(base).toHaveValue("typed");

  await forge.call("set_offline", { offline: true });
  await button(page, "Refresh").click();
  const notice = page.getByRole("status", { name: "The last refresh failed" });
  await expect(notice).toBeVisible();
  await page.reload();
  await expect(model(page)).toBeVisible();
  await expect(page.getByRole("region", { name: "Pull requests" })).toContainText("did not answer");
  expect(await violationsOn(page)).toEqual([]);

  await forge.call("set_offline", { offline: false });
  await button(page, "Refresh").click();
  await expect(notice).toHaveCount(0);
  await expect(page.getByText("No open pull requests.")).toBeVisible();
});

test("a pasted merge request of an unknown host is allowed, added and reviewed", async ({
  page,
}) => {
  const lab = await startForge("gitlab");
  try {
    const path = "group/inner/lab";
    await lab.call("create", { path, files: net(STEM) });
    const files = net({ ...STEM, gate: "GELU()" });
    const pull = await lab.call<OpenedPull>("open_pull", { path, files });
    await page.goto("/");
    await page.getByLabel("Pull request URL").fill(`${pull.url}/diffs`);
    await page.keyboard.press("Enter");
    await button(page, "Add its repository").click();
    await confirm(page, "Add project");
    await expect(button(page, /It runs/)).toHaveText("GitLab");
    expect(await violationsOn(page)).toEqual([]);
    await confirm(page, "Allow host and continue");
    await expect(card(page, "gate")).toHaveAccessibleName(/Added/);

    await page.goto("/admin/hosts");
    const row = page.getByRole("group", { name: lab.origin });
    await expect(row).toContainText(/1 project.*GitLab/);
    expect(await violationsOn(page)).toEqual([]);
    await row.getByRole("button", { name: "Remove" }).click();
    await confirm(page, "Remove host");
    await expect(row).toHaveCount(0);
  } finally {
    await lab.stop();
  }
});

test("the bot is switched on, and the webhook's secret is shown once", async ({
  page,
  forge,
  host,
}) => {
  const path = await host("watched", TOKEN);
  await page.goto("/p/watched/settings");
  await page.getByRole("switch", { name: "Review bot" }).press("Space");
  // The second choice is made while the first is still being saved.
  let release = () => {};
  const saving = new Promise<void>((resolve) => {
    release = resolve;
  });
  await expect(button(page, /Fail the commit status/)).toBeVisible();
  await page.route("**/graphql", (route) => saving.then(() => route.continue()));
  for (const name of ["When a checkpoint breaks", "When a model changes"]) {
    await button(page, /Fail the commit status/).click();
    await page.getByRole("option", { name }).click();
    await expect(button(page, /Fail the commit status/)).toHaveText(name);
  }
  const isSaved = page.waitForResponse((answer) =>
    Boolean(answer.request().postData()?.includes('"CHANGE"')),
  );
  release();
  await isSaved;

  await button(page, "Set up webhook").click();
  await confirm(page, "Create secret");
  const url = await page.getByRole("textbox", { name: "Payload URL" }).inputValue();
  const secret = await page.getByRole("textbox", { name: "Secret" }).inputValue();
  const { headers, body } = await forge.call<{ headers: Record<string, string>; body: string }>(
    "delivery",
    { path, secret },
  );
  expect((await fetch(url, { method: "POST", headers, body })).ok).toBe(true);

  await page.reload();
  await expect(page.getByRole("group", { name: "Webhook" })).toContainText("Last delivery");
  await expect(button(page, /Fail the commit status/)).toHaveText("When a model changes");
  expect(await page.content()).not.toContain(secret);
});

test("a folder on the server is added, and shows a new commit at its first Refresh", async ({
  page,
  portal,
}) => {
  const folder = join(portal.sample, "../copy");
  portal.git("clone", "--quiet", portal.sample, folder);
  await page.goto("/");
  await button(page, "Add project").click();
  await page.getByRole("radio", { name: "Folder on the server" }).click();
  await page.getByLabel("Path").fill(folder);
  await page.getByLabel("Name").fill("on-disk");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: /^Gate the MLP/ })).toBeVisible();
  await expect(page).toHaveURL("/p/on-disk");
  await expect(page.getByRole("region", { name: "Pull requests" })).toHaveCount(0);

  portal.git("-C", folder, "commit", "--quiet", "--allow-empty", "--message", "Made on disk");
  await button(page, "Refresh").click();
  await expect(page.getByRole("link", { name: /^Made on disk/ })).toBeVisible();
});
