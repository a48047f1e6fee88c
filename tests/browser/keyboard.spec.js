import { expect, linkTo, PINNED, test } from "./page.js";

const heard = (page) => page.getByRole("log", { name: "What happened" });

/** Presses keys at whatever has the focus. */
async function press(app, ...keys) {
  for (const key of keys) {
    await app.page.keyboard.press(key);
    await app.settled();
  }
}

/** Presses Tab until a control has the focus, which shows that the keyboard reaches it. */
async function tabTo(app, control) {
  await expect(control).toBeVisible();
  for (let presses = 0; presses < 120; presses += 1) {
    if (await control.evaluate((it) => it === document.activeElement)) return;
    await app.page.keyboard.press("Tab");
  }
  await expect(control).toBeFocused();
}

async function use(app, control) {
  await tabTo(app, control);
  await press(app, "Enter");
}

test("by keyboard alone: draw, size, submit, deploy, promote, read the scores, and share", async ({ app, page }) => {
  await app.visit();
  await use(app, app.button("Examples"));
  await use(app, app.button(/^Blank cluster/));
  for (const number of [1, 2, 3, 4]) {
    await press(app, "a");
    await expect(app.node(`node${number}`)).toBeFocused();
  }
  await press(app, "Control+Shift+ArrowRight", "Control+Shift+ArrowUp");
  await expect(heard(page)).toContainText("node4: 5000 MHz, 7 GiB.");
  await expect(app.board.getByRole("group", { name: "node4" })).toContainText(/5000.*7 GiB/);
  const gap = async () => (await app.node("node4").boundingBox()).y - (await app.node("node1").boundingBox()).y;
  const before = await gap();
  await press(app, "Shift+ArrowDown", "Shift+ArrowDown");
  await expect.poll(gap).toBeGreaterThan(before);

  await press(app, "j", "Enter", "End");
  await expect(app.allocations).toHaveCount(3);
  await use(app, app.button("Deploy"));
  await use(app, app.button("Blue/green"));
  await use(app, app.button("Deploy", app.dialog));
  await press(app, "End");
  await use(app, app.button("Promote"));
  await press(app, "End");
  await use(app, app.button(/^web\[1\] v2 on/));
  expect(await app.scores()).toHaveLength(5);
  await press(app, "w");
  // `toBeFocused` wants the window's focus too, which Firefox kept for its toolbar when Tab went round the end of the page.
  await expect.poll(() => app.why.evaluate((it) => it === document.activeElement)).toBe(true);
  await press(app, "s");
  await expect(app.dialog.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1\.at2-2\./);
});

test("keys pick a node, reach its actions, and move it between racks", async ({ app, page }) => {
  await app.finish(`${PINNED.replace("8000", "8000, labels: {rack: a}")}board: {group_by: rack}`);
  await press(app, ",");
  await expect(app.node("node4")).toBeFocused();
  await expect(heard(page)).toContainText("node4 is up, with 2 allocations: 200 of 6600 MHz");
  await press(app, "Shift+ArrowRight");
  await expect(app.board.getByRole("group", { name: "rack b" })).toContainText("2");
  await press(app, "Shift+ArrowLeft");
  await expect(app.board.getByRole("group", { name: "rack b" })).toBeHidden();
  await press(app, ".", "x", "Enter");
  await expect(app.steps.last()).toContainText("Fail node1");
  await press(app, "End", ",", "Delete");
  await expect(app.nodes).toHaveCount(3);
});

test("keys reach a node of a cluster too large to draw, and pan the board", async ({ app, page }) => {
  await app.visit(linkTo("nodes: [{name: n, count: 900, cpu: 4000, memory: 8192}]"));
  await press(app, ",");
  await expect(heard(page)).toContainText("n900 is up");
  await expect(page.getByRole("group", { name: "Actions for n900" })).toBeInViewport();

  await app.visit(linkTo(PINNED));
  await expect(app.nodes).toHaveCount(4);
  const left = async () => (await app.node("node2").boundingBox()).x;
  const before = await left();
  await press(app, "Shift+ArrowRight");
  await expect.poll(left).toBeLessThan(before);
});

test("keys move, edit and delete a step, and the focus goes with it", async ({ app }) => {
  await app.visit(linkTo(`${PINNED}  - wait: 1m\n`));
  await use(app, app.button("Skip to the timeline"));
  await expect(app.button("Play")).toBeFocused();
  await tabTo(app, app.steps.last());
  await press(app, "Shift+ArrowLeft", "Shift+ArrowLeft");
  await expect(app.steps).toHaveText([/Submit/, /Wait/, /Deploy/, /Promote/]);
  await expect(app.steps.nth(1)).toBeFocused();
  await press(app, "e");
  await expect(app.dialog).toContainText("Step 2: Wait");
  await press(app, "Escape", "Delete");
  await expect(app.steps).toHaveText([/Submit/, /Deploy/, /Promote/]);
});

test("each placement is announced once it lands, and a long step is summed up", async ({ app, page }) => {
  await app.visit(linkTo(`${PINNED}  - submit: {job: many, count: 60, cpu: 1, memory: 10}\n`));
  await heard(page).evaluate((log) => {
    const told = (window.told = []);
    const note = (changes) => changes.forEach((it) => told.push(...[...it.addedNodes].map((line) => line.textContent)));
    new MutationObserver(note).observe(log, { childList: true });
  });
  await press(app, "+", "+", "Space");
  await expect(heard(page)).toContainText("Step 4 is done: 63 running, 0 pending.");
  const told = await page.evaluate(() => window.told);
  const landings = told.flatMap((line) => line.match(/web\[\d\] v\d lands on (node\d)/)?.[1] ?? []);
  expect(landings).toEqual(["node1", "node2", "node3", "node4", "node3", "node4"]);
  expect(told.filter((line) => line.includes("many[")).length).toBeLessThan(6);
});

test("keys of one character can be switched off", async ({ app, page }) => {
  await app.visit();
  await press(app, "?");
  await app.dialog.getByRole("switch").press("Space");
  await press(app, "Escape", "r", "a", "Home");
  await expect(app.allocations).toHaveCount(0);
  await expect(app.nodes).toHaveCount(4);
  await expect(page.getByRole("textbox", { name: "Seed" })).toHaveValue("7");
});
