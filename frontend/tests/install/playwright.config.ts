import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

/** For a portal that tests/infra/install has installed and started. */
export default defineConfig(tests, {
  testDir: ".",
  outputDir: `../../test-results/install/${process.env.INSTALLED_FROM}`,
  use: { baseURL: process.env.INSTALLED_PORTAL, screenshot: "on" },
});
