import { centre, cli, expect, expectAccessible, linkTo, test } from "./page.js";

/** 1,200 nodes in three racks. `db` fits only in rack c, one to a node. */
const LARGE = `
title: Large
nodes:
  - {name: a, count: 400, cpu: 4000, memory: 8192, labels: {rack: a}}
  - {name: b, count: 400, cpu: 4000, memory: 8192, labels: {rack: b}}
  - {name: c, count: 400, cpu: 4000, memory: 16384, labels: {rack: c}}
steps:
  - submit: {job: db, count: 100, cpu: 100, memory: 15000}
  - submit: {job: web, copies: 70, count: 75, cpu: 500, memory: 512}
board: {group_by: rack}`;

const overview = (page) => page.getByRole("img", { name: /^Overview of/ });
const legend = (page) => page.getByRole("group", { name: "Legend" });
const playhead = (page) => page.getByRole("slider", { name: "Playhead" });

/** How many of the overview's pixels have the colour of this token of the style sheet. */
async function pixelsLike(page, token) {
  return overview(page).evaluate((canvas, token) => {
    const probe = canvas.parentElement.appendChild(document.createElement("i"));
    probe.style.color = `var(--${token})`;
    const wanted = getComputedStyle(probe).color.match(/\d+/g).map(Number);
    probe.remove();
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += wanted.every((value, channel) => data[at + channel] === value);
    return count;
  }, token);
}

async function find(page, text) {
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Name of a node or job" }).fill(text);
}

const scrollToEnd = (box) => box.evaluate((it) => it.scrollTo(0, it.scrollHeight));

test("the overview's legend counts the command line's nodes, and its colours follow the theme", async ({ app, page }) => {
  await app.finish(LARGE);
  await expect(overview(page)).toHaveAccessibleName("Overview of 1,200 nodes");
  await expect(app.nodes).toHaveCount(0);
  const used = new Map();
  for (const { node, job, count } of JSON.parse(cli("run", LARGE, "--format", "json")).steps.at(-1).running) {
    const [cpu, memory] = used.get(node) ?? [0, 0];
    used.set(node, job === "db" ? [cpu + 100, memory + 15000] : [cpu + 500 * count, memory + 512 * count]);
  }
  const bands = [1200 - used.size, 0, 0, 0, 0, 0];
  for (const [node, [cpu, memory]] of used) {
    bands[Math.ceil(5 * Math.max(cpu / 4000, memory / (node.startsWith("c") ? 16384 : 8192)))]++;
  }
  await expect(legend(page).locator("b")).toHaveText(bands.map((count) => count.toLocaleString("en")));
  await expectAccessible(page);

  const full = await pixelsLike(page, "load-5");
  expect(full).toBeGreaterThan(bands[5]);
  await app.click("Light or dark");
  await expect.poll(() => pixelsLike(page, "load-5")).toBe(full);
  await playhead(page).press("Home");
  await expect(legend(page)).toContainText("empty 1,200");
  expect(await pixelsLike(page, "load-5")).toBe(0);
});

test("it colours by job, picks one out, and crosses out what is down", async ({ app, page }) => {
  await app.finish(LARGE.replace("board:", "  - fail: [a1, a2]\nboard:"));
  await expect(legend(page)).toContainText("down 2");
  expect(await pixelsLike(page, "bad")).toBeGreaterThan(0);
  await app.click("Job", legend(page));
  await expect(legend(page).getByRole("listitem")).toHaveText(["db 100", "web* 5,250", "down 2"]);
  expect(await pixelsLike(page, "teal")).toBeGreaterThan(0);

  await app.click("db 100", legend(page));
  await expect(legend(page)).toContainText("db: 100 running, on 100 of 1,200 nodes");
  expect([await pixelsLike(page, "teal"), (await pixelsLike(page, "blue")) > 0]).toEqual([0, true]);
  await page.keyboard.press("Escape");
  await expect(app.button("Load", legend(page))).toBeVisible();
});

test("a node on the overview is named by the pointer, picked by a click and reached by two", async ({ app, page }) => {
  await app.finish(LARGE);
  const { x, y } = await centre(app.board.getByRole("group", { name: "rack b" }));
  await page.mouse.move(x, y);
  await expect(page.getByRole("tooltip")).toHaveText(/^b\d+ rack b · \d+% full · \d+ running$/);
  const name = await page.getByRole("tooltip").locator("strong").textContent();
  await page.mouse.click(x, y);
  await expect(app.why.getByRole("heading", { level: 2 })).toHaveText(name);
  await page.mouse.dblclick(x, y);
  await expect(app.node(name)).toBeInViewport();
  await expect(overview(page)).toBeHidden();

  await app.click("Fit the cluster");
  const corner = await app.board.boundingBox();
  await app.drag({ x: corner.x + 3, y: corner.y + 60 }, { x: corner.x + 60, y: corner.y + 120 });
  await expect(app.button("Undo")).toBeDisabled();
});

test("the finder reaches a node and picks out a job", async ({ app, page }) => {
  await app.finish(LARGE);
  await find(page, "nothing");
  await expect(page.getByRole("search")).toContainText("No node or job");
  await page.keyboard.press("Escape");
  await find(page, "C39");
  await expect(page.getByRole("option").first()).toBeAttached();
  await expect(page.getByRole("search")).toContainText("And 3 more");
  await expectAccessible(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(app.node("c390")).toBeInViewport();
  await expect(app.why.getByRole("heading", { level: 2 })).toHaveText("c390");

  await find(page, "web42");
  await page.getByRole("option", { name: "web42 job" }).click();
  await expect(legend(page)).toContainText("web42: 75 running");
  await expect(page.getByRole("region", { name: "Jobs" }).locator(".open")).toContainText("web42");
});

test("every score, rejection, event and job can be scrolled to, with few of them in the page", async ({ app, page }) => {
  await app.visit(linkTo(LARGE, "--at", "1.1"));
  const { candidates } = JSON.parse(
    cli("run", LARGE.replace(/count: 100,(.*)\n.*\n/, "count: 1,$1\n"), "--explain", "--format", "json"),
  ).steps[0].placements[0];
  await expect(app.button(`Zoom to ${candidates[0].node}`)).toBeVisible();
  await app.click("Show all 400");
  await scrollToEnd(app.why.getByRole("group", { name: "Table" }));
  await expect.poll(async () => (await app.scores()).at(-1)[0]).toBe(candidates.at(-1).node);
  expect((await app.scores()).length).toBeLessThan(60);

  const rejected = app.why.getByRole("group", { name: "Rejected nodes, 800" });
  await scrollToEnd(rejected);
  await app.click(/^b400 /, rejected);
  await expect(page.getByRole("region", { name: "Why not b400?" })).toContainText("15000 MiB");
  expect(await rejected.getByRole("listitem").count()).toBeLessThan(60);

  await app.click("Back to the chosen node");
  await app.toEnd();
  const events = app.why.getByRole("group", { name: /^Events, 5,\d+/ });
  await expect(events.getByRole("listitem").last()).toContainText("web70[74]");
  await events.evaluate((it) => it.scrollTo(0, 0));
  await app.click(/^web1\[0\] v1 lands/, events);
  await expect(app.why).toContainText("Step 2, placement 1 ·");

  await app.toEnd();
  const jobs = page.getByRole("group", { name: "71 jobs" });
  await expect(app.button(/^web70 /, jobs)).toHaveCount(0);
  await scrollToEnd(jobs);
  await app.click(/^web70 /, jobs);
  await app.click("Where it runs");
  await expect(legend(page)).toContainText("web70: 75 running");
});

test("a long run plays to its end in batches", async ({ app, page }) => {
  await app.visit(linkTo(LARGE));
  await app.click("Play");
  await expect(app.caption).toContainText(/Submit web1 to web70: [\d,]+ running/);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("16×");
  await expect(app.button("Replay")).toBeVisible();
  await expect(app.caption).toContainText("web70[74] v1 lands");
});

test.describe("a run that goes on and on", () => {
  // Each of 900,000 placements draws lots among 20,000 nodes.
  const ENDLESS = `
title: Endless
policy: {preset: nomad, search: all, pick: weighted}
nodes: [{name: n, count: 20000, cpu: 90000, memory: 900000}]
steps: [wait: 1s, submit: {job: web, copies: 900, count: 1000, cpu: 1, memory: 1, disk: 1}]`;
  const progress = (page) => page.getByRole("group", { name: "Long run" });

  test("shows its progress as it opens, and cancelling keeps what was open", async ({ app, page }) => {
    await app.visit();
    await app.openFile(ENDLESS);
    await expect(progress(page)).toContainText(/Running step 2 of 2.*[1-9][\d,]* placed so far/);
    await app.click("Cancel", progress(page));
    await expect(app.title).toHaveValue(/Blue\/green/);
    await app.allocations.first().click();
    expect(await app.scores()).toHaveLength(5);
  });

  test("can be cancelled after an edit, and run again or undone", async ({ app, page }) => {
    await app.visit();
    await app.showText();
    await app.type(ENDLESS);
    await app.click("Cancel", progress(page));
    await expect(page.getByRole("alert")).toContainText("stopped before it finished");
    await app.button("Run it again").click();
    await app.click("Cancel", progress(page));
    await app.click("Undo the edit");
    await expect(page.getByRole("alert")).toBeHidden();
    await expect(app.nodes).toHaveCount(4);
  });

  test("gives way to the first example if it was the page's link", async ({ app, page }) => {
    await app.visit();
    await app.showText();
    await app.type(ENDLESS);
    await app.click("Cancel", progress(page));
    const link = await app.link();
    await page.goto("about:blank");
    await page.goto(link);
    await app.click("Cancel", progress(page));
    await expect(app.title).toHaveValue(/Blue\/green/);
  });
});
