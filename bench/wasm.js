// Runs each scenario file as wasm in Chromium, through the npm package, and prints a JSON list of the best times in seconds.
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import config from "../playwright.config.js";

const LIBRARY = "http://127.0.0.1/placeground.js";

const browser = await chromium.launch(config.use?.launchOptions);
const page = await browser.newPage();
await page.route("**/*", (route) =>
  route.request().url() === LIBRARY
    ? route.fulfill({ path: "target/package/contents/index.js" })
    : route.fulfill({ contentType: "text/html", body: "<title>Benchmark</title>" }),
);
await page.goto(new URL("/", LIBRARY).href);

/** @type {(given: string[]) => Promise<number>} */
const time = async ([address, text]) => {
  const { summary } = await import(address);
  /** @type {number[]} */
  const times = [];
  while (times.length < 2 || (times.length < 100 && times.reduce((sum, each) => sum + each) < 4)) {
    const start = performance.now();
    await summary(text);
    times.push((performance.now() - start) / 1000);
  }
  return Math.min(...times);
};

const times = [];
for (const file of process.argv.slice(2)) times.push(await page.evaluate(time, [LIBRARY, readFileSync(file, "utf8")]));
console.log(JSON.stringify(times));
await browser.close();
