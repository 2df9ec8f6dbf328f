import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser in LAYERDIFF_CHROMIUM, else the one on PATH, else Playwright's own. */
function findChromium(): string | undefined {
  const installed = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.LAYERDIFF_CHROMIUM || installed.find((path) => existsSync(path));
}

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Generous, for a small machine whose first answer also starts the server's worker processes.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
  },
});
