/** The real server on a free port, with the sample project in a temporary folder. */

import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { type Server, type Start, startServer } from "./server";

interface Portal {
  url: string;
  /** The sample's working tree. */
  sample: string;
  git: (...words: string[]) => string;
  /** Starts another server, and gives its address. */
  serve: (...repositories: string[]) => Promise<string>;
  /** Starts another server. It ends with the test that starts it, or else with the tests. */
  start: (options?: Start) => Promise<Server>;
  servers: Server[];
  /** The hosts that a page may ask anything of. */
  origins: string[];
}

interface Automatic {
  endsItsServers: undefined;
  isWellBehaved: undefined;
}

export const test = base.extend<Automatic, { portal: Portal }>({
  portal: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "layerdiff-"));
      const servers: Server[] = [];
      const origins: string[] = [];
      async function start({ data, variables, words }: Start = {}) {
        const server = await startServer({
          words,
          data: data ?? (await mkdtemp(join(folder, "data-"))),
          variables: { LAYERDIFF_CACHE_DIR: join(folder, "cache"), ...variables },
        });
        servers.push(server);
        origins.push(server.url);
        return server;
      }
      const serve = async (...words: string[]) => (await start({ words })).url;
      const { url, data } = await start();
      const sample = join(data, "sample");
      const settings = [
        "user.name=Test",
        "user.email=test@example.invalid",
        "commit.gpgSign=false",
      ];
      const git = (...words: string[]) =>
        execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...words], {
          cwd: sample,
          encoding: "utf8",
        }).trim();
      await use({ url, sample, git, serve, start, servers, origins });
      await Promise.all(servers.map(({ stop }) => stop()));
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  baseURL: ({ portal }, use) => use(portal.url),
  // An idle server still polls for jobs, which would slow every later test.
  endsItsServers: [
    async ({ portal: { servers } }, use) => {
      const earlier = servers.length;
      await use(undefined);
      await Promise.all(servers.splice(earlier).map(({ stop }) => stop()));
    },
    { auto: true },
  ],
  // Every test also checks that nothing throws and that nothing is asked of another host.
  isWellBehaved: [
    async ({ page, portal }, use) => {
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      page.on("request", (request) => {
        if (!portal.origins.includes(new URL(request.url()).origin)) faults.push(request.url());
      });
      await use(undefined);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** The review of each of the sample's commits. */
export const REVIEWS = {
  firstCommit: "/p/sample/review/EMPTY...HEAD~8",
  gatedMlp: "/p/sample/review/HEAD~4...HEAD~3",
  flippedDefault: "/p/sample/review/HEAD~3...HEAD~2",
  commentsOnly: "/p/sample/review/HEAD~2...HEAD~1",
  lostResidual: "/p/sample/review/HEAD~1...HEAD",
};

export const graph = (page: Page) => page.getByRole("region", { name: "Graph", exact: true });
export const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });
export const checkpoint = (page: Page) => page.getByRole("region", { name: "Checkpoint" });
export const code = (page: Page) => page.getByRole("textbox", { name: /^Source of/ });
export const currentChange = (page: Page) => page.getByRole("status", { name: "Current change" });

/** A card by its title. Its name goes on with its type, guards and status. */
export const card = (page: Page, title: string) =>
  graph(page).getByRole("button", { name: new RegExp(`^${title},`) });

export const selectedCard = (page: Page) =>
  graph(page).getByRole("button").and(page.locator("[aria-current]"));

export const markedLines = (page: Page) => code(page).locator("[aria-current]");

export async function openGraph(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await expect(graph(page)).toHaveAttribute("aria-busy", "false");
}

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });
export const palette = (page: Page) => page.getByRole("dialog", { name: "Command palette" });

/** Types into the palette, and runs the first result once it is the expected one. */
export async function runCommand(page: Page, text: string, first: string | RegExp = text) {
  await expect(button(page, "Search and commands")).toBeVisible();
  await page.keyboard.press("Control+k");
  await expect(palette(page).getByRole("combobox")).toBeFocused();
  await page.keyboard.type(text);
  await expect(palette(page).getByRole("option").first()).toContainText(first);
  await page.keyboard.press("Enter");
  await expect(palette(page)).toHaveCount(0);
}

/** Presses Tab until the target has the focus. */
export async function tabTo(target: Locator, key: "Tab" | "Shift+Tab" = "Tab"): Promise<void> {
  const MOST_PRESSES = 80;
  await expect(target).toBeVisible();
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await target.page().keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

/** What axe finds, once nothing is loading. */
export async function violationsOn(page: Page): Promise<string[]> {
  await expect(
    page.getByRole("status", { includeHidden: true }).filter({ hasText: /…$/ }),
  ).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

export const searchOf = (address: string) => Object.fromEntries(new URL(address).searchParams);
