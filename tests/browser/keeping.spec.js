import { readFileSync } from "node:fs";
import { example, expect, linkTo, PINNED, Playground, test } from "./page.js";
import { EMPTY, paste } from "./sources.js";

const FROZEN_LAYOUT = ["web[0] v2 on new", "web[1] v2 on node1", "web[2] v2 on new"];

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
  await expect(app.page.getByRole("status")).toContainText("goes on as a copy");
  await expect(await saved(app)).toHaveText(["First tab", "Second tab"]);
});

test("a store that is switched off is said, and the work is still there to return to", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await app.visit();
  await app.retitle("Mine");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await app.openExample("Blank cluster");
  await page.goBack();
  await expect(app.title).toHaveValue("Mine");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await expect(await saved(app)).toHaveText(["Mine"]);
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

test("work that another tab deletes is saved again when it is left", async ({ app, context }) => {
  await app.visit();
  await app.retitle("Mine");
  const other = new Playground(await context.newPage());
  await other.visit(linkTo(PINNED));
  await other.click("Examples");
  await other.click("Delete Mine");
  await other.click("Delete for good");
  await expect(other.dialog.getByRole("list", { name: "Saved work" })).toBeHidden();
  await app.openExample("Blank cluster");
  await expect(await saved(app)).toHaveText(["Mine"]);
});

test("a store that is really full is said after a reload too, until room is made", async ({ app, page }) => {
  await app.visit();
  await app.retitle("Old");
  await app.visit(linkTo(PINNED));
  await expect(app.title).toHaveValue("Pinned");
  await page.evaluate(() => {
    for (let size = 1 << 22, next = 0; size > 0; size >>= 1) {
      try {
        for (;;) localStorage.setItem(`filler${next++}`, "x".repeat(size));
      } catch {
        // Less may still fit.
      }
    }
  });
  await app.retitle("New");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.reload();
  expect(await asked).toBe("beforeunload");
  await expect(app.title).toHaveValue("New");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await expect(await saved(app)).toHaveText(["New", "Old"]);
  await expect(app.dialog).toContainText("only in this tab");
  await app.click("Delete Old");
  await app.click("Delete for good");
  await expect(app.dialog).not.toContainText("only in this tab");
  await app.click("Close");
  await expect(page.getByRole("alert")).toBeHidden();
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

test("an autosave of format version 1 opens whole, with its comments and its draft", async ({ app, page }) => {
  const entries = JSON.parse(readFileSync("tests/browser/frozen/autosave-v1.json", "utf8"));
  await app.visit();
  await page.evaluate((entries) => Object.assign(localStorage, entries) && null, entries);
  const titles = await saved(app);
  await expect(titles).toHaveText(["Half typed", "Frozen"]);
  await titles.last().click();
  await app.toEnd();
  await expect.poll(async () => (await app.layout()).sort()).toEqual(FROZEN_LAYOUT);
  await app.showText();
  await expect(app.editor).toContainText("# Bought in May");
  await (await saved(app)).first().click();
  await expect(app.editor).toContainText("memory: lots");
  await expect(page.getByRole("alert")).toContainText("lots");
  await expect(app.nodes).toHaveCount(4);
});

test("a half-written scorer outlasts a look at the scores, but not its Cancel", async ({ app, page }) => {
  const formula = page.getByRole("textbox", { name: "Formula" });
  await app.visit();
  await page.getByRole("tab", { name: "Policy" }).click();
  await app.click("Write a scorer");
  await formula.fill("-same_ver");
  await app.allocations.first().click();
  await app.scores();
  await page.getByRole("tab", { name: "Policy" }).click();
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
