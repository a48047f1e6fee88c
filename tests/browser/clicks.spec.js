import { Learner } from "./lesson.js";
import { centre, expect, linkTo, PINNED, test } from "./page.js";

const CANARIES = PINNED.split("  - promote")[0];

/** Two presses at one point, with time between them for the page to change, as a person's double click leaves. */
async function doubleClick(app, target) {
  const { x, y } = await centre(target);
  await app.page.mouse.move(x, y);
  for (const clickCount of [1, 2]) {
    await app.page.mouse.down({ clickCount });
    await app.page.mouse.up({ clickCount });
    await app.settled();
  }
}

for (const [name, step] of [["Roll back", /^3 Roll/], ["Promote", /^3 Promote/]]) {
  test(`a double click on ${name} adds one step`, async ({ app }) => {
    await app.finish(CANARIES);
    await doubleClick(app, app.button(name));
    await expect(app.steps).toHaveText([/Submit/, /Deploy/, step]);
    await expect(app.dialog).toBeHidden();
  });
}

test("a double click fails one node, deletes one step, and leaves a dialog open", async ({ app }) => {
  await app.finish(CANARIES);
  await app.node("node1").click();
  await doubleClick(app, app.button("Fail"));
  await expect(app.steps).toHaveCount(3);
  await expect(app.node("node1")).toBeFocused();

  await app.openFile(`${PINNED}  - promote: web\n  - promote: web\n`);
  await doubleClick(app, app.button("Delete the step"));
  await expect(app.steps).toHaveCount(4);

  await doubleClick(app, app.button("Examples"));
  await expect(app.dialog).toBeVisible();
});

test("a double click turns one card of a lesson, and still selects a word", async ({ app, page }) => {
  const learner = new Learner(app);
  await app.visit();
  await learner.open("Filter, then score");
  await learner.card.getByRole("heading").dblclick({ position: { x: 10, y: 10 } });
  expect(await page.evaluate(() => getSelection().toString())).toBe("Filter");
  await doubleClick(app, app.button("Start", learner.player));
  await expect(learner.place).toHaveText(/^2 \//);
  await doubleClick(app, app.button("Next", learner.player));
  await expect(learner.place).toHaveText(/^3 \//);
  await expect(learner.answers).toBeVisible();
});

test.describe("under a finger", () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });

  test("a double tap turns one card", async ({ app, page }) => {
    const learner = new Learner(app);
    await app.visit();
    await learner.open("Filter, then score");
    const { x, y } = await centre(app.button("Start", learner.player));
    const session = await page.context().newCDPSession(page);
    // The taps carry their own times, so a slow machine cannot pull them apart.
    const began = Date.now() / 1000;
    for (const [index, type] of ["touchStart", "touchEnd", "touchStart", "touchEnd"].entries()) {
      const touchPoints = type === "touchStart" ? [{ x, y }] : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: began + index * 0.06 });
    }
    await app.click("Back", learner.player);
    await expect(learner.place).toHaveText(/^1 \//);
  });
});

test("stepping, zooming and Undo count every click", async ({ app, page }) => {
  await app.visit(linkTo(PINNED));
  await app.toEnd();
  const playhead = page.getByRole("slider", { name: "Playhead" });
  const end = Number(await playhead.inputValue());
  await doubleClick(app, app.button("Previous event"));
  await expect(playhead).toHaveValue(String(end - 2));

  const zoom = () => page.locator(".canvas > g").evaluate((it) => it.getScreenCTM().a);
  const before = await zoom();
  await doubleClick(app, app.button("Zoom out"));
  expect(before / (await zoom())).toBeCloseTo(1.4 ** 2);

  await app.retitle("One");
  await app.click("Reroll");
  await doubleClick(app, app.button("Undo"));
  await expect(app.title).toHaveValue("Pinned");
});

test("a drag of a step that was given up does not fire on the next drop", async ({ app, page }) => {
  await app.finish(PINNED);
  const steps = await app.steps.allTextContents();
  await app.steps.nth(2).dragTo(app.caption);
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await app.steps.first().dispatchEvent("drop", { dataTransfer });
  await app.settled();
  await expect(app.steps).toHaveText(steps);
});

test("the keyboard keeps its place when a button goes", async ({ app, page }) => {
  await app.finish(CANARIES);
  await app.button("Promote").press("Enter");
  await expect(app.button("Promote")).toBeHidden();
  await expect(page.getByRole("region", { name: "Jobs" }).getByRole("listitem", { name: "web" })).toBeFocused();
});
