import { cli, example, expect, expectAccessible, linkTo, PINNED, test } from "./page.js";
import { exported, menu, prolonged, prolongSweeps, show } from "./studies.js";

const outcomes = (page) => page.getByRole("list", { name: "Outcomes" }).getByRole("button");

test("case 1 is exactly even odds, and its worst outcome replays while the sweep still runs", async ({ app, page }) => {
  await prolongSweeps(page, 200);
  await app.visit();
  await show(page, "Odds");
  await expect(outcomes(page)).toHaveText([/^50% exact/, /^50% exact/]);
  await expect(page.getByRole("list", { name: "Expectations" })).toContainText("Broken: holds 50% of the time");
  await expect.poll(() => prolonged(page)).toBeGreaterThan(0);

  await app.retitle("Typed during a sweep");
  await expect(page).toHaveTitle(/^Typed during a sweep/);
  const worst = outcomes(page).filter({ hasText: "most uneven" });
  await expect(worst).toContainText("1 node with 2, 1 with 1 and 2 with none");
  const [, seed] = (await worst.textContent()).match(/Watch seed (\d+)/);
  await worst.click();
  await expect(page.getByRole("textbox", { name: "Seed" })).toHaveValue(seed);
  await expect(app.button("Pause")).toBeVisible();
  await app.toEnd();
  await expect(app.allocations).toHaveCount(3);
  expect(new Set((await app.layout()).map((label) => label.match(/ on (\w+)/)[1])).size).toBe(2);
  expect(await prolonged(page)).toBeGreaterThan(0);
});

test("cancelling ends the workers and keeps what they found; so does an edit, which starts afresh", async ({ app, page }) => {
  await prolongSweeps(page, 200);
  await app.visit();
  await page.keyboard.press("o");
  await expect(outcomes(page)).toHaveCount(2);
  await expect.poll(() => prolonged(page)).toBeGreaterThan(0);
  await app.click("Cancel");
  await expect(page.getByText(/^Cancelled after \d+ runs/)).toBeVisible();
  await expect.poll(() => prolonged(page)).toBe(0);
  await expect(outcomes(page)).toHaveCount(2);

  await menu(page, "Policy").selectOption("nomad-version-aware");
  await expect(outcomes(page)).toHaveText([/^100% exact/]);
});

test("pins are named beside the odds that they decide, and can be removed", async ({ app, page }) => {
  await app.visit(linkTo(PINNED));
  await show(page, "Odds");
  await expect(outcomes(page)).toHaveText([/^100% exact/]);
  await expect(page.getByRole("note", { name: "Pins" })).toContainText("Step 2: node4, node3 and node4.");
  await app.click("Remove the pins");
  await expect(outcomes(page)).toHaveCount(2);
});

const RACKS = `seed: 5
nodes:
  - {name: a, count: 8, cpu: 4000, memory: 8000, labels: {rack: a}}
  - {name: b, count: 8, cpu: 4000, memory: 8000, labels: {rack: b}}
steps:
  - submit: {job: web, count: 6, cpu: 100, memory: 100}
  - submit: {job: db, count: 3, cpu: 100, memory: 100}
`;

test("sampled odds of one job by rack export as the command line's", async ({ app, page }) => {
  await app.visit(linkTo(RACKS));
  await show(page, "Odds");
  await menu(page, "Runs").selectOption("200");
  await menu(page, "Count").selectOption("web");
  await menu(page, "Per").selectOption("rack");
  await expect(page.getByText("Seeds 5 to 204.")).toBeVisible();
  await expect(page.getByText("too many paths")).toBeVisible();
  await expect(outcomes(page).first()).toHaveText(/^[\d.]+% [\d.]+% to [\d.]+%/);
  const options = ["--runs", "200", "--job", "web", "--over", "rack", "--format", "csv"];
  expect(await exported(app, "odds", "CSV")).toBe(cli("sweep", RACKS, ...options));
  const rows = JSON.parse(await exported(app, "odds", "JSON"));
  expect(rows.reduce((sum, { runs }) => sum + runs, 0)).toBe(200);
});

test("a link opened from the odds starts no sweep of its own", async ({ app, page }) => {
  await prolongSweeps(page, 0);
  await app.visit();
  await show(page, "Odds");
  await expect.poll(() => prolonged(page)).toBeGreaterThan(0);
  await page.goto(linkTo(RACKS));
  await expect(app.nodes).toHaveCount(16);
  await expect.poll(() => prolonged(page)).toBe(0);
});

test("an expectation for a share of runs is not broken by one seed", async ({ app, page }) => {
  await app.visit();
  await app.click("Edit step 4");
  await app.accept("Save", { "In at least": "40%", "Only version": "2" });
  await app.toEnd();
  await expect(app.steps.last()).toContainText("at most 1 per node of v2, in 40% of runs");
  await expect(page.getByRole("list", { name: "Steps" })).toContainText("missed this time");
  await expect(app.why).toContainText("at least 40% of runs");
  await app.click("See the odds");
  await expect(menu(page, "Count")).toHaveValue("web");
  await expect(page.getByRole("list", { name: "Expectations" })).toContainText("Held: holds 50% of the time");
});

test("a failing seed is found, and shrunk to a scenario that opens beside this one", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const buried = example("blue-green").replace("steps:", "steps:\n  - wait: 1m\n  - wait: 2m");
  await app.finish(buried);
  await app.click("Find a failing seed");
  await expect(app.dialog).toContainText(/Seed \d+ breaks it/);
  await app.click("Watch it");
  await app.toEnd();
  await expect(app.why).toContainText("It did not hold");

  await app.click("Shrink");
  await expect(app.dialog).toContainText(/From 4 nodes and 6 steps to [1-4] nodes? and [1-4] steps/);
  await expectAccessible(page);
  await app.click("Copy link");
  await expect(app.button("Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const opened = context.waitForEvent("page");
  await app.dialog.getByRole("link", { name: "Open in a new tab" }).click();
  const small = new app.constructor(await opened);
  await small.toEnd();
  expect(small.page.url()).toBe(link);
  await expect(small.why).toContainText("It did not hold");
  await expect(app.steps).toHaveCount(6);
});

test("the new node's example leads to a preview of a rebalance, which then makes those moves", async ({ app, page }) => {
  await app.finish(example("ask-new-node"));
  await app.steps.nth(1).click();
  await app.click("Preview a rebalance");
  await expect(app.dialog).toContainText("No real scheduler");
  await expect(app.dialog.getByRole("list", { name: "Moves" }).getByRole("listitem")).toHaveText([/to node3$/, /to node3$/]);
  await expectAccessible(page);
  await app.click("Add as step 3");
  await app.steps.nth(2).click();
  expect((await app.layout()).filter((label) => label.includes("on node3"))).toHaveLength(2);

  await app.click("Rebalance");
  await expect(app.dialog).toContainText("Nothing would move");
});

const SOME_CANNOT_FINISH = `nodes: [{name: node, count: 4, cpu: 4000, memory: 4096}]
steps:
  - submit: {job: db, copies: 4, count: 1, memory: 1500}
  - submit: {job: web, count: 1, memory: 2800}
  - deploy: {job: web, canary: 1}
  - promote: web
  - expect: {job: web, running: 1}
`;

test("seeds that cannot finish are an outcome to watch and shrink, and hold no expectation", async ({ app, page }) => {
  const { outcomes: found } = JSON.parse(cli("sweep", SOME_CANNOT_FINISH, "--runs", "200", "--format", "json"));
  const finishing = found.find(({ unfinished }) => !unfinished).seed;
  await app.visit(linkTo(SOME_CANNOT_FINISH, "--seed", String(finishing)));
  await show(page, "Odds");
  await expect(outcomes(page).first()).toContainText(/Cannot finish Step 4: cannot promote web.*Watch seed \d+/);
  const expectations = page.getByRole("list", { name: "Expectations" });
  await expect(expectations).toContainText(/Broken: holds [4-6][\d.]+% of the time/);

  await expectations.getByRole("button", { name: "Shrink" }).first().click();
  await expect(app.dialog).toContainText("The run cannot finish: cannot promote web");
  await page.keyboard.press("Escape");

  await outcomes(page).first().click();
  await expect(page.locator(".timeline .play")).toBeFocused();
});
