import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page, type WebSocketRoute } from "@playwright/test";
import { net, STEM, test } from "./forge";
import {
  button,
  card,
  code,
  graph,
  openGraph,
  runCommand,
  searchOf,
  selectedCard,
  violationsOn,
} from "./portal";

const revision = (page: Page) => page.getByRole("status", { name: "Revision" });
const history = (page: Page) => page.getByRole("region", { name: "History" });
const entries = (page: Page) => history(page).getByRole("listitem");

async function mutate(page: Page, server: string, selection: string) {
  const data = { query: `mutation { answer: ${selection} }` };
  const body = await (await page.request.post(`${server}/graphql`, { data })).json();
  expect(body.errors).toBeUndefined();
  return body.data.answer;
}

async function follow(page: Page, address: string) {
  await openGraph(page, address);
  await button(page, "Follow").click();
  await page.getByRole("dialog").getByRole("button", { name: "Follow" }).click();
  await expect(revision(page)).toContainText("Revision 1");
  await expect(graph(page)).toHaveAttribute("aria-busy", "false");
}

test("a live graph updates in place, and outlasts its forge", async ({
  page,
  portal,
  forge,
  host,
}) => {
  const path = await host("followed");
  const refresh = () => mutate(page, portal.url, `refreshProject(project: "followed") { id }`);
  await page.goto("/p/followed");
  await expect(page.getByRole("link", { name: /^Net/ })).toBeVisible();
  await follow(page, "/p/followed/graph?model=model.py:Net");
  await card(page, "stem").click();
  await page.keyboard.press("Shift+ArrowRight");
  await button(page, "Save arrangement").click();
  await expect(button(page, "Save arrangement")).toHaveCount(0);
  await button(page, "Zoom out").click();
  const before = await card(page, "stem").boundingBox();

  const files = net({ ...STEM, head: "Linear(8, 2)" });
  await forge.call("push", { path, files, message: "Add a head" });
  await refresh();
  await expect(revision(page)).toHaveText(/^Revision 2 head added.*checkpoint fails to load$/);
  await expect(card(page, "head")).toBeVisible();
  await expect(selectedCard(page)).toHaveAccessibleName(/^stem,/);
  await expect(code(page)).toContainText("self.head");
  await expect.poll(() => card(page, "stem").boundingBox()).toEqual(before);
  await expect(button(page, "Save arrangement")).toHaveCount(0);
  await expect(entries(page)).toHaveText([/Add a head\+18.*checkpoint fails to load/, /Start/]);

  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("will not follow main");
  await expect(page.getByLabel("Title")).toHaveValue("Net on main, revision 2 (58 parameters)");
  await button(page, "Cancel").click();

  const address = page.url();
  await page.getByRole("link", { name: /^58 parameters at/ }).click();
  await expect(page.getByRole("heading", { name: /Add a head/ })).toBeVisible();
  await button(page, "Close graph diff").click();
  await expect(page).toHaveURL(address);
  await expect.poll(() => card(page, "stem").boundingBox()).toEqual(before);

  await forge.call("set_offline", { offline: true });
  await rm(join(portal.sample, "../mirrors"), { recursive: true });
  await refresh();
  await openGraph(page, address);
  await expect(page.getByRole("status", { name: /^Showing the last good graph/ })).toBeVisible();
  await expect(code(page)).toContainText("self.head");
  await expect(entries(page)).toHaveCount(2);
  expect(await violationsOn(page)).toEqual([]);
});

test("a second editor chooses whose arrangement stays", async ({ page, context, portal }) => {
  const model = "/p/sample/graph?model=transformer.py:Transformer";
  await follow(page, model);
  const other = await context.newPage();
  await openGraph(other, portal.url + model);
  await other.getByRole("link", { name: "Live graph" }).click();
  await expect(revision(other)).toBeVisible();
  const count = (each: Page) => graph(each).getByRole("button", { name: /,/ }).count();
  await expect(graph(other)).toHaveAttribute("aria-busy", "false");
  const closed = await count(other);

  await button(page, "Expand all").click();
  await button(page, "Save arrangement").click();
  await expect.poll(() => count(other)).not.toBe(closed);
  await expect(button(other, "Save arrangement")).toHaveCount(0);

  async function bothArrange() {
    await button(other, "Collapse all").click();
    await expect(button(other, "Save arrangement")).toBeVisible();
    await card(page, "token_embedding").click();
    await page.keyboard.press("Shift+ArrowLeft");
    await button(page, "Save arrangement").click();
    await expect(button(page, "Save arrangement")).toHaveCount(0);
    await button(other, "Save arrangement").click();
    await expect(other.getByRole("alertdialog")).toContainText("Saved by Local user, just now.");
  }
  await bothArrange();
  expect(await violationsOn(other)).toEqual([]);
  await button(other, "Use theirs").click();
  await expect.poll(() => searchOf(other.url())).toEqual({});
  await expect.poll(() => count(other)).not.toBe(closed);

  await bothArrange();
  await button(other, "Replace with mine").click();
  await expect(button(other, "Save arrangement")).toHaveCount(0);
  await expect(button(page, "Expand blocks")).toBeVisible();

  await runCommand(other, "Reset the team's arrangement");
  await other.getByRole("alertdialog").getByRole("button", { name: "Reset" }).click();
  await button(page, /^Arrangement/).click();
  await expect(page.getByRole("dialog")).toContainText("Reset by Local user");
  await runCommand(other, "Unfollow this model");
  await other.getByRole("alertdialog").getByRole("button", { name: "Unfollow" }).click();
  await expect(page.getByRole("alert")).toContainText("no longer followed");
});

test("a page that loses its server catches up with a folder", async ({ page, portal }) => {
  const { url, data } = await portal.start();
  const git = (...words: string[]) => portal.git("-C", join(data, "sample"), ...words);
  // The branch that is checked out is the one to follow.
  git("switch", "--quiet", "--create", "experiment");
  git("commit", "--quiet", "--allow-empty", "--message", "Begin an experiment");
  let isCut = false;
  let socket: WebSocketRoute | undefined;
  await page.routeWebSocket(/graphql/, (route) => {
    socket = route;
    if (isCut) void route.close();
    else route.connectToServer();
  });
  await follow(page, `${url}/p/sample/graph?model=transformer.py:Transformer`);
  isCut = true;
  await socket?.close();
  const lost = page.getByRole("status", { name: "Reconnecting to the server" });
  await expect(lost).toBeVisible();

  git("revert", "--no-edit", "HEAD~1");
  isCut = false;
  await expect(revision(page)).toContainText("Revision 2", { timeout: 30_000 });
  await expect(lost).toHaveCount(0);

  // The news comes by the socket, and the request for its history is lost.
  await page.route("**/graphql", (route) => route.abort());
  const isLost = page.waitForEvent("requestfailed", (request) =>
    Boolean(request.postData()?.includes("history")),
  );
  git("reset", "--quiet", "--hard", "HEAD~1");
  await mutate(page, url, `refreshProject(project: "sample") { id }`);
  await isLost;
  await page.unroute("**/graphql");
  await expect(entries(page).first()).toHaveText(/^Branch movedexperiment was force-pushed/);
});
