import { example, expect, linkTo, PINNED, test } from "./page.js";
import { savedTitles } from "./saved.js";
import { EMPTY, paste } from "./sources.js";

test("work survives a reload, even when it began as a link", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.click("Scale");
  await app.accept("Scale");
  await app.toEnd();
  const layout = await app.layout();
  await page.reload();
  await expect(app.allocations).toHaveCount(4);
  expect(await app.layout()).toEqual(layout);
});

test("a link pasted into the open tab leaves the earlier work to come back to", async ({ app, page }) => {
  await app.visit();
  await app.retitle("Mine");
  await page.evaluate((link) => location.assign(link), linkTo(PINNED));
  await expect(app.title).toHaveValue("Pinned");
  await app.retitle("Theirs, edited");
  const titles = await savedTitles(app);
  await expect(titles).toHaveText(["Theirs, edited", "Mine"]);
  await titles.last().click();
  await expect(app.title).toHaveValue("Mine");
});

test("a broken file gives its place and leaves the work intact", async ({ app }) => {
  await app.visit();
  await app.retitle("Mine");
  await app.openFile(PINNED.replace("memory: 8000", "memory: lots"), "broken.yaml");
  await expect(app.dialog).toContainText("broken.yaml could not be opened");
  await expect(app.dialog.getByRole("alert")).toContainText(/Line 6, column \d+.*lots/);
  await app.click("Back to my work");
  await expect(app.title).toHaveValue("Mine");
  await expect(app.allocations).toHaveCount(3);
});

test("a link that was cut short says so, over the earlier work", async ({ app, page }) => {
  await app.visit();
  await app.retitle("Mine");
  await page.goto("about:blank");
  await app.visit(linkTo(PINNED).slice(0, -30));
  await expect(app.dialog).toContainText("This link could not be opened");
  await app.click("Back to my work");
  await expect(app.title).toHaveValue("Mine");
});

test("markup in a link stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.visit(linkTo(PINNED.replace("Pinned", `"${markup}"`) + `    note: "${markup}"\n`));
  await expect(app.why).toContainText(markup);
  await app.steps.last().click();
  await expect(app.why).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(0);
});

test("Back and Forward go through the scenarios that were open, with their edits", async ({ app, page }) => {
  await app.visit();
  await app.retitle("Mine");
  await page.goto(linkTo(PINNED));
  await expect(app.title).toHaveValue("Pinned");
  await app.openExample("Blank cluster");
  await app.retitle("Blank, edited");
  for (const [way, title] of [["goBack", "Pinned"], ["goBack", "Mine"], ["reload", "Mine"], ["goForward", "Pinned"]]) {
    await page[way]();
    await expect(app.title).toHaveValue(title);
  }
  await page.goForward();
  await expect(app.title).toHaveValue("Blank, edited");
  await page.goto("about:blank");
  await page.goBack();
  await expect(app.title).toHaveValue("Blank, edited");
});

test("a reload opens a pasted link, and not the link that was open before it", async ({ app, page }) => {
  await app.visit(linkTo(EMPTY));
  await paste(page, new URL(linkTo(PINNED), page.url()).href);
  await expect(app.title).toHaveValue("Pinned");
  await page.reload();
  await expect(app.title).toHaveValue("Pinned");
});

test("an edit is kept although no worker will start", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    window.Worker = function () {
      throw new Error("no worker starts");
    };
  });
  await page.workers()[0].evaluate(() => (self.onmessage = null));
  await app.title.fill("Mine");
  await app.title.press("Enter");
  await page.reload();
  await expect(app.title).toHaveValue("Mine");
  await app.showText();
  await expect(app.editor).toContainText("title: Mine");
  await expect(app.editor).toContainText(example("blue-green").match(/# .*/)[0]);
});

test("an edit that breaks a later step survives a reload, with that step", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.click("Edit step 1");
  await app.click("Delete step");
  await page.reload();
  await expect(app.steps).toHaveText([/Deploy/, /Promote/]);
  await expect(page.getByRole("alert")).toContainText(/step 1.*web/i);
});

test("a half-written scorer outlasts a look at the scores and a reload, but not its Cancel", async ({ app, page }) => {
  const formula = page.getByRole("textbox", { name: "Formula" });
  await app.visit();
  await page.getByRole("tab", { name: "Policy" }).click();
  await app.click("Write a scorer");
  await formula.fill("-same_ver");
  await app.allocations.first().click();
  await app.scores();
  await page.getByRole("tab", { name: "Policy" }).click();
  await expect(formula).toHaveValue("-same_ver");
  await page.reload();
  await expect(formula).toHaveValue("-same_ver");
  await app.click("Cancel");
  await app.click("Write a scorer");
  await expect(formula).toHaveValue("");
});

test("a click beside a dialog closes it only while nothing has been typed there", async ({ app, page }) => {
  await app.visit();
  await app.click("Add nodes");
  await expect(app.dialog).toBeVisible();
  await page.mouse.click(5, 400);
  await expect(app.dialog).toBeHidden();
  await app.click("Add nodes");
  await app.dialog.getByLabel("How many", { exact: true }).fill("3");
  await page.mouse.click(5, 400);
  await app.accept("Add");
  await app.toEnd();
  await expect(app.nodes).toHaveCount(7);
});

test("the seed and the title follow the scenario after typing that changed nothing", async ({ app, page }) => {
  const seed = page.getByRole("textbox", { name: "Seed" });
  await app.visit();
  await app.click("To the start");
  await app.retitle("Mine");
  await expect(app.why.getByRole("heading", { name: "Mine" })).toBeVisible();
  for (const key of ["End", "1", "Backspace"]) await seed.press(key);
  await app.click("Reroll");
  await expect(seed).not.toHaveValue("7");
});
