import { expect, linkTo, PINNED, Playground, test } from "./page.js";

const saved = async (app) => {
  await app.click("Examples");
  return app.dialog.getByRole("list", { name: "Saved work" }).locator("strong");
};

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
  const titles = await saved(app);
  await expect(titles).toHaveText(["Theirs, edited", "Mine"]);
  await titles.last().click();
  await expect(app.title).toHaveValue("Mine");
});

test("two tabs that edit the same work keep both versions", async ({ app, context }) => {
  await app.visit();
  await app.retitle("Start");
  const other = new Playground(await context.newPage());
  await other.visit();
  await expect(other.title).toHaveValue("Start");
  await other.retitle("Second tab");
  await app.retitle("First tab");
  await expect(await saved(app)).toHaveText(["First tab", "Second tab"]);
});

test("a full store is said, and the work is still there to return to", async ({ app, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.visit();
  await app.retitle("Mine");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await app.openExample("Blank cluster");
  await (await saved(app)).click();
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
