// What a first visit fetches. These need the site as `make site` builds it.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test } from "./host.js";
import { cli, example, expect, linkTo, PINNED } from "./page.js";

const FIRST_DRAW_BYTES = 350_000;
const FIRST_VISIT_BYTES = 1_000_000;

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
  await Promise.all([page.waitForRequest("**/app.wasm"), page.goto(linkTo(PINNED), { waitUntil: "commit" })]);
  await expect(page.locator(".still")).toHaveCount(0);
  release();
  await expect(app.title).toHaveValue("Pinned");
});

/** Plays, inspects, rerolls, shares, and opens the link. */
async function lookAround(app) {
  await app.node("node4").hover();
  await app.click("Play");
  await expect(app.allocations).toHaveCount(6);
  await app.toEnd();
  await app.allocations.first().click();
  expect(await app.scores()).toHaveLength(5);
  await app.click("Reroll");
  const link = await app.link();
  await app.page.goto("about:blank");
  await app.visit(link);
  await expect(app.nodes).toHaveCount(4);
}

test("a first visit needs no more than its budget", async ({ app, context, host }) => {
  await context.route("**/*-rest.wasm", (route) => route.abort());
  await context.addInitScript(() => (crypto.getRandomValues = (bytes) => bytes.fill(99)));
  await app.visit();
  await lookAround(app);
  expect(weigh("for a first visit", host, [...new Set(host.sent)])).toBeLessThanOrEqual(FIRST_VISIT_BYTES);
});

test.describe("with an offline copy", () => {
  test.use({ serviceWorkers: "allow" });

  test("the rest of the site is fetched only after the first screen", async ({ app, page, host }) => {
    // Until it is run on, the page's clock stands still.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(1000);
    await app.visit();
    await expect(page.locator(".still, .splash")).toHaveCount(0);
    expect(weigh("for the first screen to work", host, host.sent)).toBeLessThanOrEqual(FIRST_VISIT_BYTES);
    await page.clock.resume();
    await page.evaluate(() => navigator.serviceWorker.ready);
    const files = readdirSync(`${host.folder}/${host.release}`, { recursive: true }).filter((file) => file.includes("."));
    const all = files.map((file) => `${host.release}/${file}`);
    expect(host.sent).toEqual(expect.arrayContaining(all));
    weigh("for the whole site", host, [...new Set(host.sent)]);
  });
});

test("what is called before it has been fetched is waited for, on the page and in the worker", async ({ app, page, context }) => {
  const waited = [];
  await context.route("**/*-rest.wasm", (route, request) => {
    if (request.resourceType() !== "xhr") return route.abort();
    waited.push(request.url().split("/").pop());
    return route.continue();
  });
  const text = example("ask-restart-skew");
  await app.finish(text);
  await app.showText();
  const { running } = JSON.parse(cli("run", text, "--format", "json")).steps.at(-1);
  const nodes = async () => (await app.layout()).map((label) => / on ([^\s,]+)/.exec(label)[1]).sort();
  await expect.poll(nodes).toEqual(running.flatMap(({ node, count }) => Array(count).fill(node)).sort());
  await expect(page.getByRole("alert")).toBeHidden();
  expect(waited.sort()).toEqual(["app-rest.wasm", "worker-rest.wasm"]);
});

test("a page that needs the rest to draw a scenario is busy until it has drawn it", async ({ app, page }) => {
  await page.addInitScript(() => {
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function () {
      window.busyThen = document.querySelector("main").ariaBusy;
      send.call(this);
    };
  });
  await app.visit(linkTo("nodes: [{name: n, count: 400, cpu: 4000, memory: 8192}]"));
  await expect(page.getByRole("img", { name: "Overview of 400 nodes" })).toBeVisible();
  expect(await page.evaluate(() => window.busyThen)).toBe("true");
});

test("if the rest cannot be had, the page says so, and a reload has the work", async ({ app, page, context, faults }) => {
  await app.visit();
  await app.retitle("Mine");
  await context.route("**/*-rest.wasm", (route) => route.abort());
  await page.reload();
  // Opening saved work may need the rest already. The odds surely do.
  const alerts = async () => page.keyboard.press("o").then(() => page.getByRole("alert").allTextContents());
  await expect.poll(alerts).toEqual([expect.stringContaining("Reload the page")]);
  await context.unrouteAll();
  await page.reload();
  await expect(app.title).toHaveValue("Mine");
  faults.length = 0;
});
