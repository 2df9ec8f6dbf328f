import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import { button, test, violationsOn } from "./portal";
import type { Server } from "./server";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PASSWORD = "correct horse battery";

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });
const accountButton = (page: Page) => button(page, /^Account$/);

async function signIn(page: Page, email: string, password = PASSWORD) {
  await field(page, "E-mail").fill(email);
  await field(page, "Password").fill(password);
  await page.keyboard.press("Enter");
}

async function choose(page: Page, item: string) {
  await accountButton(page).click();
  await page.getByRole("menuitem", { name: item }).click();
}

// They are one story, on one server.
test.describe.configure({ mode: "serial" });
let server: Server;
let stopProvider = () => {};

test.beforeAll(async ({ portal }) => {
  const provider = spawn(`${ROOT}.venv/bin/python`, ["tests/support/provider.py"], { cwd: ROOT });
  stopProvider = () => provider.kill();
  const issuer = String(await once(provider.stdout, "data")).trim();
  portal.origins.push(issuer);
  server = await portal.start({
    words: [portal.sample, "--team"],
    variables: {
      LAYERDIFF_OIDC_ISSUER: issuer,
      LAYERDIFF_OIDC_CLIENT_ID: "layerdiff",
      LAYERDIFF_OIDC_CLIENT_SECRET: "the-client-secret",
      LAYERDIFF_OIDC_NAME: "Example ID",
    },
  });
});

test.afterAll(async () => {
  stopProvider();
  await server.stop();
});

test("the first admin sets the portal up, and makes a token that works", async ({ page }) => {
  await page.goto(server.url);
  await expect(heading(page, "This portal has no admin yet")).toBeVisible();
  const link = await server.printed(/(\S+set-up#\S+)\n/);
  await page.goto(link);
  await field(page, "Name").fill("Ada");
  expect(await violationsOn(page)).toEqual([]);
  await signIn(page, "ada@example.invalid");

  await choose(page, "Account and tokens");
  await button(page, "New token").click();
  await field(page, "Name").fill("Nightly");
  await button(page, "Create token").click();
  const line = await field(page, "Try it").inputValue();
  const ask = () => execSync(`${line} --silent --noproxy '*'`, { encoding: "utf8" });
  expect(ask()).toContain('"name":"sample"');
  await page.reload();
  await expect(page.getByRole("group", { name: "Nightly" })).toContainText("Last used");
  expect(await violationsOn(page)).toEqual([]);
  await button(page, "Revoke Nightly").click();
  await button(page, /^Revoke$/).click();
  await expect(page.getByText("You have no tokens.")).toBeVisible();
  expect(ask()).toContain("UNAUTHENTICATED");

  await page.goto(link);
  await expect(heading(page, "This link no longer works")).toBeVisible();
});

test("sign-in returns to the page asked for, also when a session ends on it", async ({ page }) => {
  const address = `${server.url}/p/sample?q=conv`;
  await page.goto(address);
  await signIn(page, "ada@example.invalid", "not the password");
  await expect(page.getByRole("alert")).toContainText("password is wrong");
  expect(await violationsOn(page)).toEqual([]);
  await signIn(page, "ada@example.invalid");
  await expect(page).toHaveURL(address);

  const model = page.getByRole("link", { name: "ConvNet", exact: true });
  await expect(model).toBeVisible();
  await page.request.post(`${server.url}/graphql`, { data: { query: "mutation { signOut }" } });
  await model.click();
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await signIn(page, "ada@example.invalid");
  await expect(page).toHaveURL(/\/p\/sample\/graph\?.*ConvNet/);
});

test("an invited member joins, and gets only their role", async ({ page }) => {
  await page.goto(`${server.url}/p/sample/settings`);
  await signIn(page, "ada@example.invalid");
  await button(page, "Add member").click();
  await field(page, "E-mail").fill("bo@example.invalid");
  await page.keyboard.press("Enter");
  await page.goto(await field(page, "Invitation link").inputValue());
  await expect(page.getByText("Ada has invited you to be a viewer of sample.")).toBeVisible();
  await button(page, "Sign out").click();
  await field(page, "Name").fill("Bo");
  await field(page, "Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${server.url}/p/sample`);
  await accountButton(page).click();
  await expect(page.getByRole("menuitem")).toHaveText([/^Account/, /explorer$/, "Sign out"]);

  await page.goto(`${server.url}/p/sample/settings`);
  await expect(page.getByRole("region", { name: "Members" })).toContainText("bo@example.invalid");
  await expect(button(page, /^(Refresh|Remove project|Add member)/)).toHaveCount(0);
  await page.goto(server.url);
  await button(page, "Add project").click();
  await field(page, "Repository URL").fill("https://forge.example.invalid/team/nets");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Ask an admin of this portal");
  await expect(page.getByRole("radio", { name: "Folder on the server" })).toHaveCount(0);
  await page.goto(`${server.url}/p/closed`);
  await expect(page.getByRole("alert")).toContainText("Ask one of its admins to add bo@");
  await page.goto(`${server.url}/admin/people`);
  await expect(heading(page, "This page is for admins")).toBeVisible();
});

test("an admin's link resets a password", async ({ page }) => {
  await page.goto(`${server.url}/admin/people`);
  await signIn(page, "ada@example.invalid");
  await expect(button(page, "More for Bo")).toBeVisible();
  expect(await violationsOn(page)).toEqual([]);
  await button(page, "More for Bo").click();
  await page.getByRole("menuitem", { name: "Make a password reset link" }).click();
  await page.goto(await field(page, "Reset link").inputValue());
  await field(page, "New password").fill("another long password");
  await page.keyboard.press("Enter");
  await accountButton(page).click();
  await expect(page.getByText("bo@example.invalid")).toBeVisible();
});

test("single sign-on says why it refuses, and admits someone invited", async ({ page }) => {
  await page.goto(`${server.url}/admin/people`);
  await button(page, "Continue with Example ID").click();
  await expect(page.getByRole("alert")).toContainText("Ask an admin for an invitation");
  await signIn(page, "ada@example.invalid");
  await button(page, /^Invite$/).click();
  await field(page, "E-mail").fill("grace@example.invalid");
  await page.keyboard.press("Enter");
  await button(page, "Done").click();
  await choose(page, "Sign out");
  await button(page, "Continue with Example ID").click();
  await accountButton(page).click();
  await expect(page.getByText("grace@example.invalid")).toBeVisible();
});
