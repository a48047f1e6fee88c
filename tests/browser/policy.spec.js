import AxeBuilder from "@axe-core/playwright";
import { PINNED, Playground, centre, expect, linkTo, test } from "./page.js";

const CURE = "-(same_version + 1) / count";

const SMALL_JOBS = `policy: {preset: nomad, search: all}
nodes: [{name: node, count: 3, cpu: 4000, memory: 4096}]
steps:
  - submit: {job: app, copies: 3, count: 1, cpu: 500, memory: 512}
  - wait: 1m
`;

const tab = (page, name) => page.getByRole("tab", { name }).click();
const outcome = (page) => page.getByRole("group", { name: "Outcome" });
const nodesUsed = async (app) => new Set((await app.layout()).map((each) => each.split(" on ")[1])).size;

async function write(app, formula) {
  await tab(app.page, "Policy");
  await app.click("Write a scorer");
  await app.page.getByRole("textbox", { name: "Formula" }).fill(formula);
}

test("a scorer of one's own cures blue/green, and travels in the link", async ({ app, page, browser }) => {
  await app.visit();
  await app.toEnd();
  await expect(app.why).toContainText("It did not hold");
  await app.click("Write a scorer");
  await page.getByRole("textbox", { name: "Formula" }).fill(CURE);
  await app.click("Use mine in its place");
  await app.click("Add the scorer");
  await expect(outcome(page)).toContainText("The expectation holds");
  await expect(page.getByRole("switch", { name: "job-anti-affinity" })).not.toBeChecked();
  expect(await nodesUsed(app)).toBe(3);

  const elsewhere = await browser.newContext();
  const reader = new Playground(await elsewhere.newPage());
  await reader.visit(await app.link());
  await reader.toEnd();
  await expect(reader.why).toContainText("It held");
  expect(await reader.layout()).toEqual(await app.layout());
  await reader.allocations.first().click();
  expect((await reader.scores())[0]).toEqual(["node", "binpack", "mine", "final"]);
  await expect(reader.why.getByTitle(/^mine: .* of the final score/)).toHaveCount(4);
  await expect(reader.why).toContainText(CURE);
  await elsewhere.close();
});

test("a mistake is underlined as it is typed, and a fact goes in at the caret", async ({ app, page }) => {
  await app.visit();
  await write(app, "1 + cuont / 2");
  const formula = page.getByRole("textbox", { name: "Formula" });
  await expect(page.locator(".formula mark")).toHaveText("cuont");
  await expect(formula).toHaveAccessibleDescription(/did you mean count/);
  await expect(app.button("Add the scorer")).toBeDisabled();

  await formula.evaluate((field) => field.setSelectionRange(4, 9));
  await app.click(/^cpu_share /);
  await expect(formula).toHaveValue("1 + cpu_share / 2");
  await expect(app.button("Add the scorer")).toBeEnabled();

  await page.getByLabel("Name", { exact: true }).fill("binpack");
  await expect(page.getByRole("form", { name: "Scorer" })).toContainText("Another scorer has this name");
  await expect(app.button("Add the scorer")).toBeDisabled();
});

test("the formula keeps the focus when a warning appears under it", async ({ app, page }) => {
  await app.finish(SMALL_JOBS);
  await write(app, "");
  await page.keyboard.type("same_version + 1", { delay: 20 });
  await expect(app.button("Use mine in its place")).toBeVisible();
  const formula = page.getByRole("textbox", { name: "Formula" });
  await expect(formula).toHaveValue("same_version + 1");
  await expect(formula).toBeFocused();
});

test("division by zero names its node and numbers, and can be undone", async ({ app, page }) => {
  await app.finish(SMALL_JOBS);
  await write(app, "count / same_version");
  await page.keyboard.press("Enter");
  const scorer = page.getByRole("group", { name: "mine" });
  await expect(scorer).toContainText(/on node1: .* 1 \/ 0, which has division by zero/);
  await app.click("Undo that");
  await expect(app.allocations).toHaveCount(3);
});

test("the board replays as a slider moves, and the drag is undone as one", async ({ app, page }) => {
  await app.finish(SMALL_JOBS);
  await app.steps.first().click();
  const playhead = page.getByRole("slider", { name: "Playhead" });
  const position = await playhead.inputValue();
  await tab(page, "Policy");
  const slider = page.getByRole("slider", { name: "Weight of binpack" });
  await slider.scrollIntoViewIfNeeded();
  expect(await nodesUsed(app)).toBe(1);

  const { x, y } = await centre(slider);
  await page.mouse.move(x + 40, y);
  await page.mouse.down();
  await page.mouse.move(x - 60, y, { steps: 5 });
  await expect.poll(() => nodesUsed(app)).toBe(3);
  await page.mouse.up();
  await expect(playhead).toHaveValue(position);

  await app.click("Undo");
  await expect(slider).toHaveValue("1");
  await expect(app.button("Undo")).toBeDisabled();
  expect(await nodesUsed(app)).toBe(1);

  await slider.press("ArrowRight");
  await expect(page.getByRole("textbox", { name: "Exact weight of binpack" })).toHaveValue("1.25");
  await slider.press("ArrowLeft");
  await app.settled();
  await app.showText();
  await expect(app.editor).not.toContainText("scorers");
});

test("parts are switched and added, a refusal is said in place, and a reset clears all", async ({ app, page }) => {
  await app.visit(linkTo(PINNED));
  await tab(page, "Policy");
  await page.getByRole("switch", { name: "ports" }).click();
  await page.getByText("Add a scorer").click();
  await app.click(/^weight /);
  await expect(page.getByRole("listitem", { name: "Search" })).toContainText("scores them one by one");
  await page.getByRole("combobox", { name: "Search" }).selectOption("all");
  await expect(outcome(page)).toContainText("4 nodes examined per placement");
  await app.showText();
  await expect(app.editor).toContainText("ports: false");

  await tab(page, "Policy");
  await app.click("Reset to the preset");
  await app.showText();
  await expect(app.editor).toContainText("policy: nomad");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the composer, offers and reports have no serious axe finding: ${colorScheme}`, async ({ app, page }) => {
    const findings = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    };
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await app.finish(SMALL_JOBS.replace("nomad, search: all", "aurora, filters: {ports: off}"));
    await write(app, "1 +");
    await expect(page.locator(".formula mark")).toBeAttached();
    expect(await findings()).toEqual([]);
    await app.click("Cancel");
    await page.getByText("Add a filter").click();
    expect(await findings()).toEqual([]);
    await app.click("OpenShift");
    await app.allocations.last().click();
    await app.scores();
    expect(await findings()).toEqual([]);
  });
}
