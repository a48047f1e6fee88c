import { readFileSync } from "node:fs";
import { expect, PINNED, test } from "./page.js";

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
