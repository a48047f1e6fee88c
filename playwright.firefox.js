// The main path again, in an ordinary Firefox, which Playwright drives over WebDriver BiDi.
// Playwright is held at 1.64: later versions send a command that Firefox 157 does not have.
import { defineConfig } from "@playwright/test";
import chromium, { onPath } from "./playwright.config.js";

export default defineConfig({
  ...chromium,
  testMatch: ["journey.spec.js", "keyboard.spec.js", "text.spec.js"],
  use: {
    ...chromium.use,
    browserName: "firefox",
    channel: "moz-firefox",
    // With neither, Playwright looks where Firefox is usually installed.
    launchOptions: { executablePath: process.env.FIREFOX || onPath("firefox", "firefox-esr") },
  },
});
