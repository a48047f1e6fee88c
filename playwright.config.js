import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const folders = (process.env.PATH ?? "").split(delimiter);
/** @type {(...names: string[]) => string | undefined} */
export const onPath = (...names) => names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);

const port = process.env.PLACEGROUND_TEST_PORT ?? "8119";
const site = `http://127.0.0.1:${port}/some/sub/path/`;

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  reporter: "list",
  // The default is half of the cores. A test spends much of its time waiting for animations, so two share two cores well.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: site,
    viewport: { width: 1366, height: 768 },
    actionTimeout: 30_000,
    // Only the tests of the offline copy want one.
    serviceWorkers: "block",
    launchOptions: {
      // With neither, Playwright uses the browser that it installed itself.
      executablePath: process.env.CHROMIUM || onPath("chromium", "chromium-browser", "google-chrome"),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: { command: `node tests/browser/serve.js ${site}`, url: site },
});
