import { createHash } from "node:crypto";
import { Learner } from "./lesson.js";
import { example, expect, linkTo, PINNED, Playground, test } from "./page.js";
import { storedEntries } from "./saved.js";
import { saved } from "./picture.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function markdown(app) {
  await app.click("Copy as Markdown");
  await expect(app.dialog).toContainText("Copied as Markdown.");
  return app.page.evaluate(() => navigator.clipboard.readText());
}

test("a clicker's keys present any scenario, in large type and with nothing to edit", async ({ app, page }) => {
  const { card } = new Learner(app);
  const typeSize = () => app.caption.evaluate((caption) => parseFloat(getComputedStyle(caption).fontSize));
  await app.visit(linkTo(PINNED));
  const small = await typeSize();
  await page.keyboard.press("f");
  await expect(app.button("Share")).toBeHidden();
  await expect(app.button("Add nodes")).toBeHidden();
  expect(await typeSize()).toBeGreaterThan(small * 1.25);
  for (const key of ["PageDown", "ArrowRight", "PageDown", "PageUp"]) await page.keyboard.press(key);
  await expect(card).toContainText("Deploy web");
  await expect(app.allocations).toHaveCount(6);
  await page.keyboard.press(".");
  await expect(page.locator(".app")).toHaveClass(/blanked/);
  await page.keyboard.press("Escape");
  await expect(app.button("Add nodes")).toBeVisible();
});

test("an embed plays in another page with its chosen controls, and saves nothing", async ({ app, page, baseURL }) => {
  await app.visit(linkTo(PINNED));
  await app.retitle("Mine");
  await app.click("Share");
  await app.dialog.getByText("Embed in a page").click();
  await app.click("Why panel");
  await app.click("Policy and seed");
  const snippet = await app.dialog.getByLabel("Embed code").inputValue();
  const stores = async () => [await storedEntries(page), await page.evaluate(() => [{ ...localStorage }, { ...sessionStorage }])];
  const before = await stores();

  const article = new URL("/article.html", baseURL).href;
  const body = `<h1>An article</h1>${snippet}`;
  await page.route(article, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(article);
  const embed = new Playground(page.frameLocator("iframe"));
  await embed.toEnd();
  await expect(embed.allocations).toHaveCount(3);
  for (const absent of ["Share", "Examples", "Add nodes", "Add a step", "Submit a job"]) {
    await expect(embed.button(absent)).toBeHidden();
  }
  await expect(embed.why).toBeHidden();
  await embed.click("Reroll");
  await expect(embed.page.getByRole("textbox", { name: "Seed" })).not.toHaveValue("7");
  await expect(embed.page.getByRole("link", { name: "Open in Placeground" })).toHaveAttribute("href", /path\/#v1\./);
  expect(await stores()).toEqual(before);
});

test("the board leaves as Markdown", async ({ app }) => {
  await app.visit(linkTo(PINNED, "--at", "2.3"));
  await app.scores();
  await app.click("Share");
  const text = await markdown(app);
  expect(text).toContain("Policy nomad (algorithm: spread), seed 7, at step 2.");
  expect(text).toContain("| node4 | up | 2 × web v2 | 200 of 6600 MHz | 2920 MiB of 8000 MiB |");
  expect(text).toContain("| node3 | 0.547 | −1.000 | −0.227 |");
  expect(text).toContain(await app.dialog.getByRole("textbox", { name: "Link" }).inputValue());
});

test("the Markdown has the page's own scores where the totals are chances", async ({ app }) => {
  await app.visit(linkTo(example("gears"), "--at", "1.1"));
  const rows = await app.scores();
  await app.click("Share");
  const text = await markdown(app);
  for (const row of rows) expect(text).toContain(`| ${row.join(" | ")} |`);
});

test("a link that is too long for chat says so, and offers the file", async ({ app }) => {
  const noise = Array.from({ length: 80 }, (_, index) => createHash("sha256").update(String(index)).digest("hex"));
  await app.visit(linkTo(`${PINNED}    note: ${noise.join(" ")}\n`));
  await app.click("Share");
  await expect(app.dialog).toContainText("Some chat tools cut a link this long");
  await expect(app.button("Save file", app.dialog)).toBeVisible();
});

test("markup in any name or note shows as text, in the page and in exports", async ({ app, page }) => {
  const learner = new Learner(app);
  const markup = "<img src=x><b>hi</b>";
  const note = `${markup} [run](javascript:void0) ![picture](https://example.org/a.png) [page](https://example.org/)`;
  await app.visit(linkTo(JSON.stringify({
    title: `"${markup}`,
    lesson: { intro: note, takeaway: note },
    nodes: [{ name: markup, cpu: 4000, memory: 8192 }],
    steps: [{
      submit: { job: markup },
      note,
      point: [markup],
      ask: { question: note, choices: [markup], answer: 1 },
      goal: { task: note, hint: note, expect: { job: markup, running: 1 }, try: [{ label: markup }] },
    }],
  })));
  for (let card = 0; card < 4; card += 1) {
    await expect(learner.card).toContainText(`${markup} [run](javascript:void0) ![picture]`);
    await expect(page.locator("img, main b:not(:empty), a:not([href='https://example.org/'])")).toHaveCount(0);
    if (card === 1) await app.click(markup, learner.answers);
    if (card < 3) await learner.next();
  }
  await app.click("Share");
  expect(await markdown(app)).not.toMatch(/[^\\]<(img|b)/);
  expect(String(await saved(app, "Board as SVG"))).not.toMatch(/<(img|b)[ >]/);
  expect(await app.dialog.getByLabel("Embed code").inputValue()).not.toContain("<img");
});
