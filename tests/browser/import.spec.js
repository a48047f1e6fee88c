import { readdirSync, readFileSync } from "node:fs";
import { expect, expectAccessible, linkTo, test } from "./page.js";
import { drop, EMPTY } from "./sources.js";

const FOLDER = "tests/import/snapshot";
const read = (...names) => Object.fromEntries(names.map((name) => [name, readFileSync(`${FOLDER}/${name}`, "utf8")]));

test.beforeEach(({ app }) => app.visit(linkTo(EMPTY)));

test("the files of an export are picked together, and the earlier scenario is kept", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.click("Import a cluster");
  await app.click("Copy the command");
  await expect(app.dialog).toContainText("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("nomad operator api");
  await expectAccessible(page);
  await app.dialog.getByLabel("Choose files").setInputFiles(readdirSync(FOLDER).map((name) => `${FOLDER}/${name}`));
  await expect(app.dialog).toContainText("5 nodes, 4 jobs");
  await app.click("Show the board");
  await expect(app.button(/^web\[0\] v\d on app/).first()).toBeVisible();
  await app.click("Examples");
  await expect(app.dialog.getByRole("list", { name: "Saved work" }).locator("strong")).toHaveText([
    "Imported cluster",
    "Empty",
  ]);
});

test("a partial export says what it leaves unknown", async ({ app, page }) => {
  await drop(page, read("api-nodes.json", "api-allocations.json"));
  await expect(app.dialog.getByRole("list", { name: "Unknown, or left out" })).toContainText(/rebuilt from/i);
  await expectAccessible(page);
  await app.click("Show the board");
  await expect(app.nodes).toHaveCount(5);
});

test("imported work says that it was never placed, and can be", async ({ app, page }) => {
  await drop(page, read(...readdirSync(FOLDER)));
  await app.click("Show the board");
  await app.click("train × 1");
  await app.click("Submit it again");
  await app.toEnd();
  await app.click("train × 1");
  await expect(app.why).toContainText("Why does it wait?");
  await app.click(/^db\[0\] v1 on/);
  await app.click("Evict it");
  await expect(app.steps.last()).toContainText("Evict db");
});

test("an export that was cut short is named, and the work is intact", async ({ app, page }) => {
  await drop(page, { "cluster.json": read("api-nodes.json")["api-nodes.json"].slice(0, -50) });
  await expect(app.dialog.getByRole("alert")).toContainText(/cluster\.json.*cut short/i);
  await app.click("Back to my work");
  await expect(app.title).toHaveValue("Empty");
});
