// What a first visit fetches. These need the site as `make site` builds it.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test } from "./host.js";
import { expect, linkTo, PINNED } from "./page.js";

const FIRST_DRAW_BYTES = 350_000;
const FIRST_VISIT_BYTES = 1_000_000;

test.use({ serviceWorkers: "allow" });

/** Adds up what was sent, gzipped, and prints the account. */
function weigh(title, host, files) {
  const sizes = files.map((file) => [gzipSync(readFileSync(`${host.folder}/${file}`), { level: 9 }).length, file]);
  const total = sizes.reduce((sum, [size]) => sum + size, 0);
  console.log([...sizes, [total, title]].map(([size, name]) => `${String(size).padStart(9)} ${name}`).join("\n"));
  return total;
}

/** Holds back all wasm until the result is called, and lets the test see into the still. */
async function holdWasm(context) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route("**/*.wasm", (route) => released.then(() => route.continue()));
  await context.addInitScript(() => {
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function () {
      return attachShadow.call(this, { mode: "open" });
    };
  });
  return release;
}

test("the first screen is drawn within its budget, and is what the running page then shows", async ({ app, page, context, host }) => {
  const release = await holdWasm(context);
  await page.goto("./", { waitUntil: "commit" });
  await expect(app.allocations.first()).toBeVisible();
  await expect(page.locator(".splash")).toHaveText(/^Loading/);
  await page.evaluate(() => document.fonts.ready);
  expect(weigh("before the first draw", host, host.sent)).toBeLessThanOrEqual(FIRST_DRAW_BYTES);

  const screen = async () => [await app.layout(), await app.title.inputValue(), await page.locator("main").textContent()];
  const still = await screen();
  release();
  await expect(page.locator(".still, .splash")).toHaveCount(0);
  await expect.poll(screen).toEqual(still);
});

test("a link is not shown the still of another scenario", async ({ app, page, context }) => {
  const release = await holdWasm(context);
  await Promise.all([page.waitForRequest("**/app_bg.wasm"), page.goto(linkTo(PINNED), { waitUntil: "commit" })]);
  await expect(page.locator(".still")).toHaveCount(0);
  release();
  await expect(app.title).toHaveValue("Pinned");
});

test("a first visit stays within its budget, and only then is the offline copy fetched", async ({ app, page, host }) => {
  await page.addInitScript(() => {
    const { serviceWorker } = navigator;
    serviceWorker.register = () => (self.screenWhenRegistered = document.querySelector("main")?.ariaBusy);
  });
  await app.visit();
  await expect.poll(() => page.evaluate(() => self.screenWhenRegistered)).toBe("false");
  await app.toEnd();
  await app.allocations.first().click();
  expect(await app.scores()).toHaveLength(5);
  await page.getByRole("combobox", { name: "Policy" }).selectOption("kubernetes");
  await app.click("Reroll");
  await app.link();
  expect(weigh("for a first visit", host, host.sent)).toBeLessThanOrEqual(FIRST_VISIT_BYTES);
});
