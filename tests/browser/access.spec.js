import { expect, linkTo, PINNED, test } from "./page.js";

test("the theme follows the system until it is switched, and is then remembered", async ({ app, page }) => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  await app.visit();
  const dark = await ground();
  await page.emulateMedia({ colorScheme: "light" });
  expect(await ground()).not.toBe(dark);
  await app.click("Light or dark");
  await page.reload();
  await app.settled();
  expect(await ground()).toBe(dark);
});

test("with reduced motion nothing is animated, and the run still plays", async ({ app, page }) => {
  const animationsOfAStep = async (reducedMotion) => {
    await page.emulateMedia({ reducedMotion });
    await app.click("To the start");
    await page.evaluate(() => (window.moved = 0));
    await app.click("Play");
    await expect(app.button("Replay")).toBeVisible();
    return page.evaluate(() => window.moved);
  };
  await page.addInitScript(() => {
    for (const kind of ["animationstart", "transitionrun"]) addEventListener(kind, () => (window.moved += 1), true);
  });
  await app.finish(PINNED.split("  - deploy")[0]);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
  expect(await animationsOfAStep("reduce")).toBe(0);
  expect(await animationsOfAStep("no-preference")).toBeGreaterThan(0);
});

test("versions, canaries and a node that is down differ by more than colour", async ({ app }) => {
  await app.finish(PINNED.replace("promote: web", "fail: [node1]"));
  const [old, canary] = [app.button(/^web\[1\] v1 on/), app.button(/^web\[0\] v2 on node4, canary/)];
  await expect(old).toContainText("v1");
  await expect(old.locator(".hatch")).toBeVisible();
  await expect(canary.locator(".face")).not.toHaveCSS("stroke-dasharray", "none");
  await expect(app.board.getByRole("group", { name: "node1" }).locator(".plaque")).toHaveText("down");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a link is played and inspected by touch", async ({ app, page }) => {
    await app.visit(linkTo(PINNED));
    await expect(app.button("Play")).toBeInViewport();
    await app.button("Play").tap();
    await app.button(/^web\[0\] v1 on/).tap();
    expect((await app.scores())[1]).toEqual(["node1", "0.790", "0.790"]);
    await app.node("node2").tap();
    await expect(app.why).toContainText("Why not node2?");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
