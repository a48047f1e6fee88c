// All of the page can be read and reached: on a laptop, on a phone and in an embed.
import { outOfSight, overlaps, smallestPrint, smallTargets } from "./geometry.js";
import { Learner } from "./lesson.js";
import { centre, expect, linkTo, PINNED, Playground, test } from "./page.js";

/** Six full nodes, and fourteen jobs that wait. */
const CROWDED = `
nodes:
  - {name: a-node-with-a-very-long-name-, count: 6, cpu: 32000, memory: 128000}
steps:
  - submit: {job: full, count: 6, cpu: 32000, memory: 128000}
  - submit: {job: Waiting-With-A-Long-Name, copies: 14, cpu: 100, memory: 100}`;

const LARGE = `
nodes: [{name: n, count: 1200, cpu: 4000, memory: 8192}]
steps:
  - submit: {job: a-job-with-a-long-name, copies: 9, count: 100, cpu: 900, memory: 512}
  - fail: [n1]
  - cordon: [n2]`;

const UPRIGHT = { width: 390, height: 664 };
const SIDEWAYS = { width: 844, height: 390 };

/** A finger that moves up the screen from a point. */
async function swipe(page, { x, y }) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x, y }]);
  for (let moved = 10; moved <= 120; moved += 10) await touch("touchMove", [{ x, y: y - moved }]);
  await touch("touchEnd", []);
}

const scrolled = (page) => page.evaluate(() => scrollY);
const lens = (app) => app.page.locator(".canvas > g").getAttribute("transform");

for (const viewport of [{ width: 1366, height: 768 }, { width: 1280, height: 720 }, UPRIGHT, SIDEWAYS]) {
  test.describe(`at ${viewport.width} × ${viewport.height}`, () => {
    test.use({ viewport, hasTouch: viewport.width < 1000, isMobile: viewport.width < 1000 });

    test("actions, the tray and notices cover nothing", async ({ app, page }) => {
      await app.finish(CROWDED);
      const nodes = page.locator(".node .body");
      await app.nodes.first().click();
      expect(await overlaps(page.locator(".tools, .tray"), nodes)).toEqual([]);
      expect(await outOfSight(page.locator(".tools button"))).toEqual([]);

      const tray = page.getByRole("group", { name: "Pending work" });
      await app.click("and 10 more", tray);
      await expect(tray.locator(".chip")).toHaveCount(14);
      await expect.poll(() => overlaps(tray, nodes)).toEqual([]);
      await app.click("Show fewer", tray);

      await app.click("Delete from the scenario");
      const controls = page.locator("main :is(button, select, input):not(.notice *, .waiting *, .steps *)");
      expect(await overlaps(page.locator(".notice"), controls)).toEqual([]);
      expect(await outOfSight(page.locator(".notice button"))).toEqual([]);
    });

    test("the whole legend shows", async ({ app, page }) => {
      await app.finish(LARGE);
      const legend = page.getByRole("group", { name: "Legend" });
      await legend.scrollIntoViewIfNeeded();
      await expect(legend).toContainText("closed 1");
      expect(await outOfSight(legend.getByRole("listitem"))).toEqual([]);
    });
  });
}

test("a full bar leaves its figures whole, at every size of print", async ({ app, page }) => {
  await app.finish(CROWDED);
  for (let zooms = 0; zooms < 4; zooms += 1) {
    await expect(page.locator(".meter").first()).toContainText("100% of 32000 MHz");
    expect(await overlaps(page.locator(".meter .track"), page.locator(".meter text"))).toEqual([]);
    await app.click("Zoom in");
  }
});

test("the filter of jobs takes any letter case", async ({ app, page }) => {
  await app.finish(CROWDED);
  await page.getByRole("searchbox", { name: "Find a job" }).fill("long-NAME14");
  await expect(page.locator(".job")).toHaveCount(1);
});

for (const viewport of [UPRIGHT, SIDEWAYS]) {
  test.describe(`on a phone of ${viewport.width} × ${viewport.height}`, () => {
    test.use({ viewport, hasTouch: true, isMobile: true });

    test("a lesson shows sizes, names and reasons, and its answers and verdict", async ({ app, page }) => {
      const learner = new Learner(app);
      await app.visit();
      await learner.open("Filter, then score");
      await learner.next();
      await learner.next();
      await expect(learner.answers).toBeVisible();
      expect(await outOfSight(learner.answers.getByRole("button"))).toEqual([]);
      expect(await smallTargets(page)).toEqual([]);
      await app.button("alder", learner.answers).tap();
      await expect(learner.verdict).toBeVisible();
      await expect.poll(() => outOfSight(learner.verdict)).toEqual([]);
      const alder = app.board.getByRole("group", { name: "alder" });
      await expect(alder.locator(".meter").last()).toContainText("2 GiB");
      await expect(page.locator(".plaque").first()).toBeVisible();
      expect(await smallestPrint(page.locator(":is(.head, .meter, .plaque) text"))).toBeGreaterThan(8);
    });

    test("the verdict on a long card comes into sight", async ({ app }) => {
      const learner = new Learner(app);
      await app.visit();
      await learner.open("Tune the weights");
      while (await app.button("Try it").isHidden()) await learner.next();
      await learner.tune({ "scorers.fast.weight": "3" });
      await expect(learner.verdict.getByRole("heading")).toBeVisible();
      await expect.poll(() => outOfSight(learner.verdict.getByRole("heading"))).toEqual([]);
    });

    test("every control suits a finger, and nothing is wider than the screen", async ({ app, page }) => {
      const check = async () => {
        expect.soft(await smallTargets(page)).toEqual([]);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      };
      await app.visit(linkTo(PINNED, "--at", "2.3"));
      await app.scores();
      expect(await outOfSight(app.button("Play"))).toEqual([]);
      await app.node("node1").tap();
      await check();
      for (const name of ["Policy", "Odds", "Compare", "Measures"]) {
        await page.getByRole("tab", { name }).tap();
        await check();
      }
      for (const name of ["Share", "Examples", "Learn"]) {
        await app.click(name);
        await check();
        await app.click("Close");
      }
    });

    test("a finger on a fitted board scrolls the page", async ({ app, page }) => {
      await app.visit(linkTo(PINNED));
      await swipe(page, await centre(app.board));
      await expect.poll(() => scrolled(page)).toBeGreaterThan(0);
    });
  });
}

test.describe("in an article's column", () => {
  test.use({ hasTouch: true });

  async function embed(page, baseURL, controls) {
    const address = new URL(linkTo(PINNED).replace("#", `?embed=${controls}#`), baseURL);
    const body = `<iframe width="760" height="560" src="${address}"></iframe><p style="height: 200vh">An article</p>`;
    const article = new URL("/article.html", baseURL).href;
    await page.route(article, (route) => route.fulfill({ contentType: "text/html", body }));
    await page.goto(article);
    const embedded = new Playground(page.frameLocator("iframe"));
    await expect(embedded.nodes).toHaveCount(4);
    return embedded;
  }

  test("the wheel and a finger scroll the article, and Ctrl with the wheel zooms", async ({ page, baseURL }) => {
    const app = await embed(page, baseURL, "play");
    const fitted = await lens(app);
    await app.board.hover();
    await page.mouse.wheel(0, 50);
    await expect.poll(() => scrolled(page)).toBe(50);
    await swipe(page, await centre(app.board));
    await expect.poll(() => scrolled(page)).toBeGreaterThan(50);
    expect(await lens(app)).toBe(fitted);
    await app.board.hover();
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -50);
    await expect.poll(() => lens(app)).not.toBe(fitted);
  });

  test("with every control on, all the tools show", async ({ page, baseURL }) => {
    const app = await embed(page, baseURL, "play,steps,why,jobs,policy,edit");
    expect(await outOfSight(app.page.locator(".tools :is(button, select), .transport button"))).toEqual([]);
    await app.nodes.first().click();
    expect(await outOfSight(app.page.locator(".tools button"))).toEqual([]);
  });

  test("without Play it speaks of none, and with no way to move it shows the end", async ({ page, baseURL }) => {
    const stepped = await embed(page, baseURL, "steps,why");
    await expect(stepped.caption).toHaveText("4 nodes before the first step.");
    await stepped.steps.first().click();
    await expect(stepped.caption).toContainText("Step 1 is done.");
    await expect(stepped.page.getByText(/Press Play/)).toHaveCount(0);
    await expect((await embed(page, baseURL, "why")).allocations).toHaveCount(3);
  });
});
