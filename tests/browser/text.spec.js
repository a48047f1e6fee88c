import { readFileSync } from "node:fs";
import { expect, PINNED, test } from "./page.js";
import { download, EMPTY, group, job } from "./sources.js";

test("the editor is fetched on demand, and stays in step with the board both ways", async ({ app, page }) => {
  const fetched = [];
  page.on("request", (request) => request.url().endsWith("editor.js") && fetched.push(request.url()));
  await app.visit();
  expect(fetched).toHaveLength(0);
  await app.showText();
  expect(fetched).toHaveLength(1);

  await app.type(`# Keep me.\n${PINNED.replace("count: 4", "count: 6")}`);
  await expect(app.nodes).toHaveCount(6);
  await app.toEnd();
  await app.node("node6").click();
  await app.click("Fail");
  await expect(app.editor).toContainText(/fail: .*node6/);
  await expect(app.editor).toContainText("# Keep me.");
});

test("an error is underlined in place, keeps the board, and survives a reload", async ({ app, page }) => {
  await app.visit();
  await app.showText();
  await app.type(PINNED.replace("canary", "canery"));
  await expect(page.getByRole("alert")).toContainText("Line 10");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("canery");
  await expect(app.steps).toHaveCount(4);

  await page.reload();
  await expect(app.editor).toContainText("canery");
  await app.click("Discard my changes");
  await expect(app.editor).toContainText("canary: 3");
});

test("a file is opened, and saved as it was written", async ({ app, page }) => {
  const text = `# A comment.\n${PINNED}`;
  await app.visit();
  await app.openFile(text);
  await expect(app.title).toHaveValue("Pinned");
  await app.click("Examples");
  const [download] = await Promise.all([page.waitForEvent("download"), app.click("Save file")]);
  expect(download.suggestedFilename()).toBe("pinned.yaml");
  expect(readFileSync(await download.path(), "utf8")).toBe(text);
});

test("a draft shows outside the Text tab, and takes in the board's edits once it is mended", async ({ app, page }) => {
  await app.visit();
  await app.openFile(PINNED.replace("canary", "canery"));
  await app.click("Mend it in the editor");
  await expect(app.editor).toContainText("canery");
  await app.retitle("Mine");
  await page.getByRole("tab", { name: "Odds" }).click();
  await expect(page.getByRole("group", { name: "Draft" })).toContainText("has an error");
  await app.click("Show the draft");
  await expect(app.editor).toContainText("canery");
  await app.click("Go to it");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Delete", "a"]) await page.keyboard.press(key);
  await expect(page.getByRole("alert")).toContainText("both changed the title");
  await app.click("Use the board's");
  await expect(app.steps).toHaveCount(3);
  await expect(app.editor).toContainText("title: Mine");
});

test("the editor's undo does not reach into the scenario that was open before", async ({ app, page }) => {
  await app.visit();
  await app.showText();
  await app.type(PINNED);
  await expect(app.title).toHaveValue("Pinned");
  await app.openExample("Blank cluster");
  await expect(app.editor).toContainText("Blank cluster");
  const before = await app.editor.textContent();
  await app.editor.press("ControlOrMeta+z");
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("# Last");
  await expect(app.editor).toHaveText(`${before}# Last`);
});

test("a file without secrets says that it leaves comments out, and keeps them if asked", async ({ app }) => {
  const jobspec = JSON.stringify(`# hunter1\n${job("web", group("web"))}`);
  await app.visit();
  await app.openFile(`# My reason.\n${EMPTY.replace("steps: []", `steps:\n  - submit: {nomad: ${jobspec}}  # Why.`)}`);
  await expect(app.title).toHaveValue("Empty");
  await app.showText();
  await app.click("Save file");
  await expect(app.dialog).toContainText("Your comments are left out");
  await expect(app.dialog.getByRole("group", { name: "What the file holds" })).not.toContainText("My reason");
  await app.dialog.getByRole("switch", { name: "Keep my comments" }).check();
  expect(await download(app, "Save without secrets")).toMatch(/^(?!.*hunter)# My reason\..*# Why\./s);
});

test("the editor keeps the focus as an error comes and goes", async ({ app, page }) => {
  await app.visit();
  await app.showText();
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("[");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.keyboard.press("Backspace");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.keyboard.type("# Still here");
  await expect(app.editor).toContainText("# Still here");
});
