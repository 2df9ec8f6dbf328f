import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// The shell comes first, as the whole browser builds a window with its toolbar for each test.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

/** The browser in LAYERDIFF_CHROMIUM, else the one on PATH, else Playwright's own. */
function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.LAYERDIFF_CHROMIUM || installed.find((path) => existsSync(path));
}

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Generous, for a small machine whose first answer also starts the server's worker processes.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    // Starting a renderer costs a third of most tests. Cookies and storage are still cleared.
    reuseContext: true,
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
  },
});
