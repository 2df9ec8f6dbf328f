import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

const MINUTE = 60_000;

export default defineConfig(tests, {
  testDir: ".",
  outputDir: "../../test-results/benchmarks",
  workers: 1,
  timeout: 0,
  expect: { timeout: 5 * MINUTE },
  use: { actionTimeout: 5 * MINUTE, reuseContext: false },
});
