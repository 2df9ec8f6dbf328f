import { expect } from "@playwright/test";
import { net, type OpenedPull, STEM, TOKEN, test } from "./forge";
import { button, card, code } from "./portal";

test("a team goes from its first sign-in to a review that a guest can read", async ({
  page,
  portal,
  forge,
}) => {
  const server = await portal.start({
    words: ["--team"],
    variables: { LAYERDIFF_POLL_SECONDS: "1" },
  });
  const path = "team/journey";
  const url = await forge.call("create", { path, files: net(STEM), private: true });
  const dialog = page.getByRole("dialog");
  const wider = { stem: "Linear(4, 16)" };

  await test.step("the first admin signs in by the link that the server printed", async () => {
    await page.goto(await server.printed(/(http\S+\/set-up#\S+)\s/));
    await page.getByLabel("Name").fill("Ada");
    await page.getByLabel("E-mail").fill("ada@example.invalid");
    await page.getByLabel("Password").fill("a long enough password");
    await button(page, "Create admin").click();
    await expect(page.getByRole("heading", { name: "No projects yet" })).toBeVisible();
  });

  await test.step("adds a private repository, and allows its host", async () => {
    await button(page, "Add project").click();
    await page.getByLabel("Repository URL").fill(url);
    await page.getByLabel("Access token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await button(page, "Allow host and continue").click();
    await page.getByRole("link", { name: "Net", exact: true }).click();
  });

  await test.step("follows its model, and sees a push arrive on the open page", async () => {
    const revision = page.getByRole("status", { name: "Revision" });
    await button(page, "Follow").click();
    await dialog.getByRole("button", { name: "Follow" }).click();
    await expect(revision).toContainText("Revision 1");
    await forge.call("push", { path, files: net(wider), message: "Widen the stem" });
    await expect(revision).toContainText(/Revision 2.*8 → 16/);
    await expect(card(page, "stem")).toContainText("16");
  });

  await test.step("reviews a pull request from a fork", async () => {
    const files = net({ ...wider, gate: "GELU()" });
    await forge.call<OpenedPull>("open_pull", { path, files, title: "Add a gate", fork: true });
    await page.getByRole("link", { name: "journey" }).click();
    await expect(page.getByRole("region", { name: "Live graphs" })).toContainText("Revision 2");
    await page.getByRole("link", { name: /^Add a gate/ }).click();
    await expect(card(page, "gate")).toHaveAccessibleName(/Added/);
  });

  await test.step("shares it, and opens the link signed out", async () => {
    await button(page, "Share").click();
    await button(page, "Create link").click();
    const link = await page.getByRole("textbox", { name: "Share link" }).inputValue();
    await page.keyboard.press("Escape");
    await button(page, "Account").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(button(page, "Sign in")).toBeVisible();

    await page.goto(link);
    await expect(page.getByRole("heading", { level: 1 })).toContainText("Add a gate");
    await expect(card(page, "gate")).toHaveAccessibleName(/Added/);
    await expect(code(page)).toContainText("self.gate = nn.GELU()");
    await page.goto(`${server.url}/p/journey`);
    await expect(button(page, "Sign in")).toBeVisible();
  });

  expect(server.output()).not.toContain(TOKEN);
  await server.stop();
});
