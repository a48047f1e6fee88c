import { expect, expectAccessible, linkTo, PINNED, test } from "./page.js";

for (const colorScheme of ["light", "dark"]) {
  test(`no view has a serious axe finding: ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await app.visit();
    await app.toEnd();
    await expectAccessible(page);

    await page.goto(linkTo(PINNED, "--at", "2.3"));
    await app.scores();
    await app.node("node1").click();
    await expectAccessible(page);

    for (const opener of ["Examples", "Share", "Submit a job", "Add a step", "Keys"]) {
      await app.click(opener);
      await expect(app.dialog).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await expect(app.button(opener)).toBeFocused();
    }

    await app.showText();
    await expectAccessible(page);
  });
}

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

test("the keyboard reaches an allocation's scores, and moves and deletes a node", async ({ app }) => {
  await app.visit();
  await app.allocations.first().press("Enter");
  expect(await app.scores()).toHaveLength(5);
  await app.node("node1").press("Shift+ArrowLeft");
  await expect(app.button("Tidy the nodes")).toBeVisible();
  await app.node("node1").press("Enter");
  await app.node("node1").press("Delete");
  await expect(app.nodes).toHaveCount(3);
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
