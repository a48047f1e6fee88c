import { expect, linkTo, PINNED, test } from "./page.js";

test("the keys step and scrub both ways, and each event has its sentence", async ({ app, page }) => {
  await app.visit(linkTo(PINNED));
  for (const [key, allocations] of [["PageDown", 3], ["PageDown", 6], ["End", 3], ["PageUp", 6], ["Home", 0]]) {
    await page.keyboard.press(key);
    await expect(app.allocations).toHaveCount(allocations);
  }
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(app.caption).toHaveText("web[0] v1 lands on node1, where it is pinned.");
  await page.keyboard.press("Space");
  await expect(app.button("Pause")).toBeVisible();
  await page.keyboard.press("Space");
  await expect(app.button("Play")).toBeVisible();
});

test("a placement plays in stages: filter, score, fly", async ({ app, page }) => {
  await page.clock.install();
  await app.visit(linkTo(`
nodes: [{name: tiny, cpu: 100, memory: 100}, {name: big, cpu: 4000, memory: 4096}]
steps: [submit: {job: web, count: 1, cpu: 200, memory: 512}]`, "--at", "1.1"));
  await app.scores();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await app.click("Watch again");
  const [tiny, big] = ["tiny", "big"].map((name) => app.board.getByRole("group", { name }));
  await expect(tiny).toContainText("needs");
  await expect(big).not.toHaveClass(/searched/);
  await page.clock.runFor(600);
  await expect(big).toHaveClass(/searched/);
  await page.clock.runFor(1000);
  await expect(big).toHaveClass(/chosen/);
  await expect(app.allocations).toHaveCount(0);
  await page.clock.runFor(700);
  await expect(app.allocations).toHaveCount(1);
});

test("steps are inserted, edited, reordered and deleted, and what follows is replayed", async ({ app }) => {
  await app.visit();
  await app.click("Insert before step 4");
  await app.click(/^Scale Change/);
  await app.accept("Scale", { Count: "5" });
  await app.toEnd();
  await expect(app.allocations).toHaveCount(5);

  await app.click("Edit step 4");
  await app.accept("Save", { Count: "2" });
  await expect(app.allocations).toHaveCount(2);

  await app.steps.nth(3).dragTo(app.steps.nth(1));
  await expect(app.steps).toHaveText([/Submit/, /Scale/, /Deploy/, /Promote/, /Expect/]);
  await app.click("Edit step 2");
  await app.click("Move later");
  await expect(app.steps).toHaveText([/Submit/, /Deploy/, /Scale/, /Promote/, /Expect/]);

  await app.click("Edit step 3");
  await app.click("Delete step");
  await app.toEnd();
  await expect(app.allocations).toHaveCount(3);
});

test("an edit that breaks a later step marks it and offers to mend it", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.node("node4").dblclick();
  await app.accept("Save", { Memory: "1 GiB" });
  await expect(app.dialog.getByRole("alert")).toContainText(/breaks step 2.*node4/);
  await app.click("Save anyway");
  await expect(page.getByRole("alert")).toContainText(/step 2.*node4/i);
  await expect(page.locator(".step.broken")).toContainText("Deploy");
  await expect(app.steps).toHaveCount(3);
  await app.click("Remove the pins");
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(app.button(/ v2 on /)).toHaveCount(3);
});

test("a job is rolled back, updated, scaled, crashed and stopped", async ({ app, page }) => {
  await app.finish(PINNED.replace("  - promote: web\n", ""));
  const expectRunning = async (version, count) => {
    await app.toEnd();
    await expect(app.button(new RegExp(` v${version} on `))).toHaveCount(count);
    await expect(app.allocations).toHaveCount(count);
  };
  await app.click("Roll back");
  await expectRunning(1, 3);
  await app.click("Deploy");
  await app.click("Rolling");
  await app.accept("Deploy");
  await expectRunning("[^1]", 3);
  await app.click("Scale");
  await app.accept("Scale");
  await expectRunning("[^1]", 4);
  await app.allocations.first().click();
  await app.click("Crash");
  await expect(app.steps.last()).toContainText("Crash web");
  await app.click("Stop");
  await expectRunning(1, 0);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a form says what is wrong with a field, and waits", async ({ app }) => {
  await app.visit();
  await app.click("Submit a job");
  await app.dialog.getByLabel("Memory", { exact: true }).fill("2 GB");
  await expect(app.dialog).toContainText("ambiguous");
  await expect(app.button("Submit", app.dialog)).toBeDisabled();
});

test("a policy's options come from the catalog, and change the scores", async ({ app }) => {
  await app.visit(linkTo(PINNED, "--at", "2.1"));
  await app.click("Policy options");
  await app.click("binpack", app.page.getByRole("group", { name: "Algorithm" }));
  await app.page.getByRole("tab", { name: "Why" }).click();
  expect((await app.scores())[1]).toEqual(["node4", "0.210", "", "0.210"]);
});
