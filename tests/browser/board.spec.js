import { centre, expect, PINNED, test } from "./page.js";

const RACKS = `
nodes:
  - {name: a, count: 2, cpu: 4000, memory: 4096, labels: {rack: a}}
  - {name: b, count: 2, cpu: 4000, memory: 4096, labels: {rack: b}}
steps:
  - {submit: {job: web, count: 2, cpu: 100, memory: 512, require: {rack: a}}, pin: [a1, a2]}`;

test("nodes are moved, resized, duplicated and deleted, and each is one undo", async ({ app, page }) => {
  await app.visit();
  await app.click("To the start");
  const before = await centre(app.node("node1"));
  await app.drag(before, { x: before.x - 40, y: before.y });
  expect((await centre(app.node("node1"))).x).toBeCloseTo(before.x - 40, -1);

  const shape = app.board.getByRole("group", { name: "node2" });
  const grip = await centre(shape.locator(".grip"));
  await app.drag(grip, { x: grip.x - 60, y: grip.y });
  await expect(shape).not.toContainText("6600");
  await expect(shape).toContainText("8000 MiB");

  await app.node("node3").click();
  await app.click("Duplicate node");
  await expect(app.node("node5")).toBeVisible();
  await app.click("Delete from the scenario");
  await expect(app.node("node3")).toBeHidden();

  const header = page.getByRole("banner");
  for (let edit = 0; edit < 4; edit++) await app.click("Undo", header);
  await expect(app.button("Undo", header)).toBeDisabled();
  await expect(shape).toContainText("6600");
});

test("twenty nodes are added at once", async ({ app }) => {
  await app.visit();
  await app.openExample("Blank cluster");
  await app.click("Add nodes");
  await app.click("20");
  await app.accept("Add");
  await expect(app.nodes).toHaveCount(20);
});

test("a node added part-way joins empty, and can be had from the start", async ({ app }) => {
  await app.finish(PINNED);
  await app.click("Add nodes");
  await app.accept("Add", { "How many": "1" });
  await expect(app.steps.last()).toContainText("Add node5");
  await app.click("Add from the start");
  await expect(app.steps).toHaveCount(3);
  await expect(app.nodes).toHaveCount(5);
});

test("renaming one node of a count keeps the pins that name it", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.node("node4").dblclick();
  await app.accept("Save", { Name: "spare" });
  await expect(app.button(/ v2 on spare/)).toHaveCount(2);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a node is dragged from one rack to another", async ({ app, page }) => {
  await app.finish(RACKS);
  await page.getByRole("combobox", { name: "Group nodes" }).selectOption("rack");
  await expect(app.board.getByRole("group", { name: "rack a" })).toContainText("2 allocations");
  await app.drag(await centre(app.node("b1")), await centre(app.node("a1")));
  await app.click("To the start");
  await app.node("b1").click();
  await expect(app.why).toContainText("rack=a");
});

for (const [action, status] of [["Fail", "down"], ["Drain", "drain"], ["Cordon", "cordoned"]]) {
  test(`${action} and Recover work from the node itself`, async ({ app }) => {
    await app.finish(RACKS);
    await app.node("a1").click();
    await app.click(action);
    await app.toEnd();
    await expect(app.node("a1")).toHaveAccessibleName(new RegExp(status));
    await expect(app.button(/ on a1/, app.board)).toHaveCount(action === "Cordon" ? 1 : 0);
    await app.node("a1").click();
    await app.click("Recover");
    await expect(app.node("a1")).toHaveAccessibleName("Node a1");
  });
}

test("allocations in breach, and unhealthy ones, are marked", async ({ app }) => {
  await app.finish(`${RACKS}
  - relabel: {nodes: [a1], labels: {rack: b}}
  - submit: {job: sick, count: 1, cpu: 100, memory: 512, healthy: false}`);
  await expect(app.button(/ on a1, in breach/)).toHaveCount(1);
  await expect(app.button(/^sick.*unhealthy/)).toHaveCount(1);
});

test("a large cluster is an overview that zooms in to its nodes", async ({ app, page }) => {
  await app.finish(`
nodes: [{name: n, count: 2000, cpu: 4000, memory: 8192}]
steps: [submit: {job: web, count: 3000, cpu: 500, memory: 512}]`);
  await expect(page.getByRole("img", { name: "Overview of 2,000 nodes" })).toBeVisible();
  await expect(app.caption).toContainText("web[2999] v1 lands");
  await expect(page.getByRole("region", { name: "Jobs" })).toContainText("3000/3000");
  for (let turn = 0; turn < 8; turn++) await app.click("Zoom in");
  await expect(app.nodes.first()).toBeAttached();
  await app.click("Fit the cluster");
  await expect(app.nodes).toHaveCount(0);
});
