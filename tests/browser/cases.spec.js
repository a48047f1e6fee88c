import { example, expect, linkTo, test } from "./page.js";

/** Each example, what it ends with, and the button that cures it. */
const CASES = [
  ["Blue/green leaves", "at most 1 on a node, but", "Try nomad-version-aware"],
  ["Why is everything on the first node", "a skew of at most 4 over nodes, but", /^The spread algorithm/],
  ["A rack dies", "108 running; 0 pending"],
  ["First fit, bin-packed or even", "6 running, but found 3", /^First fit, with a cap/],
  ["Gears pile", "node4 has 77", /^The full fix/],
  ["A burst spreads", "at most 5 on a node, but", /^Even distribution/],
];

for (const [title, ending, cure] of CASES) {
  test(`the example plays to its end, and is cured: ${title}`, async ({ app, page }) => {
    await app.visit();
    await app.openExample(title);
    await page.getByRole("combobox", { name: "Speed" }).selectOption("16");
    await app.click("Play");
    await expect(app.button("Replay")).toBeVisible({ timeout: 100_000 });
    await expect(app.why).toContainText(ending);
    if (cure) await app.click(cure);
    await expect(app.why).toContainText("It held");
  });
}

test("offers are listed by rank, and the one that is used goes away", async ({ app, page }) => {
  await app.visit(linkTo(example("offers")));
  const offers = page.getByRole("region", { name: "Offers" });
  const inOrder = async () => {
    const labels = await offers.getByRole("button").evaluateAll((all) => all.map((it) => it.ariaLabel));
    return labels.map((it) => it.match(/^(\w+): number (\d), by (.*)/)).sort((a, b) => a[2] - b[2]);
  };
  await expect(offers).toContainText("4 at hand");
  const before = await inOrder();
  const ranks = before.map((it) => it[3]);
  expect(ranks).toEqual(ranks.toSorted());

  await app.click("Next event");
  await app.click("Next event");
  expect(await app.layout()).toEqual([`burst[0] v1 on ${before[0][1]}`]);
  await expect(app.button(`${before[0][1]}: away, back in 5s`, offers)).toBeVisible();
  await expect(app.button(new RegExp(`^${before[1][1]}: number 1,`), offers)).toBeVisible();
  await expect(app.why).toContainText("It examined 1 node.");

  await app.toEnd();
  await app.button(/^burst\[0\] v1 on/).click();
  await expect(offers).toContainText("3 at hand");
  await expect(app.button(`${before[0][1]}: away, back in 5s`, offers)).toBeVisible();
});

test("a stale report stands beside the true load, and a dropped node names its preference", async ({ app }) => {
  await app.visit(linkTo(example("gears"), "--at", "3.59"));
  const node = app.board.getByRole("group", { name: "node4" });
  await expect(node).toContainText("57 of 80 slots");
  await expect(node).toContainText("0, as of 20s ago");
  await expect(app.why.getByText("dropped by least-preferred")).toHaveCount(3);
  expect((await app.scores()).map((row) => row.at(-1))).toEqual(["chance", "100%", "0%", "0%", "0%"]);

  await app.steps.nth(4).click();
  await expect(node).toContainText("57, as of 20s ago");
});

test("churn is added by its form, and its jobs share one card", async ({ app, page }) => {
  await app.finish("nodes: [{name: node, count: 2, cpu: 8000, memory: 16384}]");
  await app.click("Add a step");
  await app.click(/^Churn /, app.dialog);
  await app.dialog.getByLabel("Jobs a minute", { exact: true }).fill("1, 3");
  await expect(app.dialog).toContainText("About 20 jobs in all");
  await app.dialog.getByLabel("Jobs arrive at even intervals").check();
  await app.accept("Churn");
  await app.toEnd();
  const cards = page.getByRole("region", { name: "Jobs" }).getByRole("listitem");
  await expect(cards).toHaveText([/task churn 20 jobs/]);
  await page.getByRole("searchbox", { name: "Find a job" }).fill("task17");
  await expect(cards).toHaveText([/task17/]);
});
