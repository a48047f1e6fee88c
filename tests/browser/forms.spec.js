import { expect, expectAccessible, linkTo, PINNED, test } from "./page.js";
import { EMPTY, group, job, paste, rewrite, submit, summary } from "./sources.js";

const field = (app, label) => app.dialog.getByLabel(label, { exact: true });

test("the engine's refusal unfolds its field, takes the focus there and saves nothing", async ({ app, page }) => {
  await app.visit(linkTo(EMPTY));
  await app.node("node2").press("Enter");
  await app.click("Edit node");
  await app.dialog.getByText("More", { exact: true }).click();
  await field(app, "Taints").fill("gpu=true");
  await app.dialog.getByText("More", { exact: true }).click();
  await app.click("Save");
  await expect(field(app, "Taints")).toBeFocused();
  const [error, foot] = await Promise.all([".field .error", "footer"].map((it) => app.dialog.locator(it).boundingBox()));
  expect(error.y + error.height).toBeLessThanOrEqual(foot.y);
  await expect(field(app, "Taints")).toHaveAccessibleDescription(/A taint is key=value:Effect/);
  await expect(app.button("Save", app.dialog)).toBeDisabled();
  await expectAccessible(page);
  await app.accept("Save", { Taints: "gpu=true:NoSchedule" });
  await expect(app.dialog).toBeHidden();
  await app.showText();
  await expect(app.editor).toContainText("gpu=true:NoSchedule");
});

test("lines that are pasted into a field become its list", async ({ app, page }) => {
  await app.visit(linkTo(EMPTY));
  await app.click("Add nodes");
  await field(app, "Labels").focus();
  await paste(page, "rack=a\r\ndisk=ssd,\n\nzone=b\n");
  await page.keyboard.type(", os=x");
  await expect(field(app, "Labels")).toHaveValue("rack=a, disk=ssd, zone=b, os=x");
});

test("moving a step and relabelling a node keep what was typed", async ({ app }) => {
  await app.finish(EMPTY.replace("[]", "[submit: {job: web}, submit: {job: db}]"));
  await app.click("Edit step 2");
  await app.accept("Move earlier", { Name: "cache" });
  await expect(app.steps).toHaveText([/cache/, /web/]);
  await app.toEnd();
  await app.node("node3").press("Enter");
  await app.click("Edit node");
  await app.accept("Relabel part-way…", { Name: "spare", Labels: "rack=z" });
  await expect(field(app, "Labels to set")).toHaveValue("rack=z");
  await app.accept("Relabel");
  await expect(app.steps.last()).toContainText("Relabel spare");
});

test("a form's edits outlast Escape and a reload, say that they are not saved, and go with Cancel", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.click("Edit step 1");
  await field(app, "Count").fill("7");
  await page.keyboard.press("Escape");
  await page.reload();
  await app.settled();
  await app.click("Show them");
  await expect(field(app, "Count")).toHaveValue("7");
  await expect(app.dialog).toContainText("edits that you have not saved");
  await app.click("Cancel");
  await app.click("Edit step 1");
  await expect(field(app, "Count")).toHaveValue("3");
});

const WEB = `variable "n" { type = number }\n${job("web", group("web", "count = var.n"))}`;

test("a changed jobspec that is pasted keeps its job's variables", async ({ app, page }) => {
  await app.visit(linkTo(EMPTY));
  await paste(page, WEB);
  await field(app, "var.n").fill("2");
  await submit(app);
  await paste(page, WEB.replace("app:1", "app:2"));
  await expect(field(app, "var.n")).toHaveValue("2");
  await submit(app);
  await expect(app.button(/ v2 on /)).toHaveCount(2);
});

test("abandoned jobspec text is marked as unsaved, and stays out of other scenarios", async ({ app, page }) => {
  await app.visit(linkTo(EMPTY));
  await paste(page, job("web", group("web")));
  await submit(app);
  const abandon = async () => {
    await app.click("Edit step 1");
    await rewrite(app, "Jobspec", job("other", group("other")));
    await expect(summary(app)).toContainText("other");
    await page.keyboard.press("Escape");
  };
  await abandon();
  await app.click("Edit step 1");
  await app.click("Discard them");
  await expect(summary(app)).toContainText("web");
  await page.keyboard.press("Escape");

  await abandon();
  await paste(page, PINNED);
  await expect(app.title).toHaveValue("Pinned");
  await app.click("Submit a job");
  await app.dialog.getByRole("tab", { name: "Jobspec" }).click();
  await expect(app.button("Start from a sample")).toBeVisible();
});
