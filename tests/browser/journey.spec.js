import { expect, Playground, test } from "./page.js";

test("by pointer alone: draw, submit, deploy, promote, read the scores, and share", async ({ app, page, browser }) => {
  await app.visit();
  await app.openExample("Blank cluster");
  await expect(page.getByText("Drag here to draw a node")).toBeVisible();

  const { x, y } = await app.board.boundingBox();
  for (const [index, [left, top]] of [[60, 70], [300, 70], [60, 290], [300, 290]].entries()) {
    await app.drag({ x: x + left, y: y + top }, { x: x + left + 200, y: y + top + 170 });
    await expect(app.nodes).toHaveCount(index + 1);
  }

  await app.click("Submit a job");
  await app.accept("Submit");
  await app.click("To the end");
  await expect(app.allocations).toHaveCount(3);

  await app.click("Deploy");
  await app.click("Blue/green");
  await app.accept("Deploy");
  await app.click("To the end");
  await expect(app.allocations).toHaveCount(6);
  await app.click("Promote");
  await expect(app.allocations).toHaveCount(3);
  await expect(app.steps).toHaveText([/Submit web/, /Deploy web, 3 canaries/, /Promote web/]);

  const layout = await app.layout();
  await app.button(/^web\[1\] v2 on/).click();
  await expect(app.why).toContainText("Step 2, placement 2");
  const scores = await app.scores();
  expect(scores[0]).toEqual(["node", "binpack", "job-anti-affinity", "final"]);
  expect(scores).toHaveLength(5);

  const context = await browser.newContext();
  const other = new Playground(await context.newPage());
  await other.visit(await app.link());
  await expect(other.why).toContainText("Step 2, placement 2");
  expect(await other.scores()).toEqual(scores);
  await other.toEnd();
  expect(await other.layout()).toEqual(layout);
  await context.close();
});

test("the first screen plays to a lopsided end, and offers the cure", async ({ app, page }) => {
  await app.visit();
  await expect(app.allocations).toHaveCount(3);
  expect(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight)).toBe(true);

  await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
  await app.click("Play");
  await expect(app.why).toContainText("It did not hold");
  const hosts = async () => new Set((await app.layout()).map((label) => label.split(" on ")[1])).size;
  expect(await hosts()).toBe(2);

  await app.click("Try nomad-version-aware");
  await expect(app.why).toContainText("It held");
  expect(await hosts()).toBe(3);
  await app.showText();
  await expect(app.editor).toContainText("algorithm: spread");
});
