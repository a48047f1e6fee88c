import { expect, expectAccessible, linkTo, test } from "./page.js";
import { drop, EMPTY, group, job, paste, rewrite, submit, summary } from "./sources.js";

const WEB = job("web", group("web", "count = 2", "resources { memory = 512 }"));
const card = (page, name) => page.getByRole("listitem", { name, exact: true });

test.beforeEach(({ app }) => app.visit(linkTo(EMPTY)));

test("a pasted jobspec is summed up and runs, and an edit from its card deploys", async ({ app, page }) => {
  await paste(page, WEB);
  await expect(summary(app).getByRole("row").last().locator("> *")).toHaveText(["web", "2", "100", "512 MiB"]);
  await submit(app);
  await expect(app.steps).toHaveText(["1 Submit web"]);
  await app.click("Edit jobspec");
  await expect(summary(app)).toContainText("This updates web");
  await rewrite(app, "Jobspec", WEB.replace("app:1", "app:2"));
  await submit(app);
  await expect(app.board.getByRole("button", { name: /^web\[\d\] v2 on/ })).toHaveCount(2);
});

test("an error is underlined on the jobspec's own line, and holds it back", async ({ app, page }) => {
  await drop(page, { "web.nomad": WEB.replace("count", "cuont") });
  await expect(app.dialog.getByRole("alert")).toContainText(/Line 3.*did you mean count/);
  await expect(app.dialog.locator(".cm-lintRange-error")).toContainText(["cuont"]);
  await expect(app.button("Submit", app.dialog)).toBeDisabled();
  await expectAccessible(page);
  await rewrite(app, "Jobspec", WEB);
  await submit(app);
  await expect(app.allocations).toHaveCount(2);
});

test("variables have fields, the needed ones first, and keep their values", async ({ app, page }) => {
  const variables = `variable "a" { default = 1 }\nvariable "tag" {}\nvariable "n" { type = number }\n`;
  await paste(page, variables + job("web", group("web", "count = var.n", "env { TAG = var.tag }")));
  const labels = summary(app).locator("label", { hasText: "var." });
  await expect(labels).toHaveText(["var.n", "var.tag", "var.a"]);
  await app.dialog.getByLabel("var.n").fill("4");
  await expect(app.dialog.getByRole("list", { name: "Warnings" })).toContainText("tag has no value");
  await expect(labels).toHaveText(["var.n", "var.tag", "var.a"]);
  await expectAccessible(page);
  await submit(app);
  await expect(app.allocations).toHaveCount(4);
  await app.click("Edit step 1");
  await expect(app.dialog.getByLabel("var.n")).toHaveValue("4");
});

test("the submit dialog's Jobspec mode has a sample, and a stray Escape loses nothing", async ({ app, page }) => {
  const open = async () => {
    await app.click("Submit a job");
    await app.dialog.getByRole("tab", { name: "Jobspec" }).click();
  };
  await open();
  await app.click("Start from a sample");
  await expect(summary(app)).toContainText("shop");
  await page.keyboard.press("Escape");
  await open();
  await submit(app);
  await expect(app.allocations).toHaveCount(3);
});

for (const [remedy, nodes, running] of [["Add 3 nodes", 6, 1], ["Move all nodes", 3, 1], ["Let it wait", 3, 0]]) {
  test(`a job for another datacenter is told so: ${remedy}`, async ({ app, page }) => {
    await paste(page, job("far", `datacenters = ["eu-*"]`, group("far")));
    await expect(summary(app)).toContainText("runs in the datacenter eu-*, and the nodes are in dc1");
    await app.click(remedy);
    await submit(app);
    await expect(card(page, "far")).toContainText(`${running}/1`);
    await expect(app.nodes).toHaveCount(nodes);
  });
}

test("each group scales, and a periodic job launches, from its card", async ({ app, page }) => {
  await paste(page, job("shop", group("front"), group("back", "count = 2")));
  await submit(app);
  await app.click("Scale back");
  await app.accept("Scale");
  await app.toEnd();
  await expect(card(page, "shop")).toContainText(/4\/4.*front × 1.*back × 3/);
  const TaskGroups = [{ Name: "run", Tasks: [{ Name: "run", Driver: "docker" }] }];
  await paste(page, JSON.stringify({ Job: { ID: "nightly", Type: "batch", Periodic: { Spec: "@daily" }, TaskGroups } }));
  await submit(app);
  await app.click("Launch");
  await app.toEnd();
  await expect(card(page, "nightly/launch-1")).toContainText("1/1");
});

test("a node's form gives it the cores, devices and volumes that a job asks for", async ({ app, page }) => {
  const volume = `volume "v" {\n type = "host"\n source = "data"\n }`;
  await app.node("node2").dblclick();
  await app.accept("Save", { Cores: "4", Devices: "nvidia/gpu/T4 x 2", "Host volumes": "data", "Reserved ports": "22" });
  await paste(page, job("train", group("train", volume, `resources {\n cores = 2\n device "gpu" {}\n }`)));
  await submit(app);
  await expect(app.button("train[0] v1 on node2")).toBeVisible();
});

test("a pasted scenario opens, and other text is refused with the work intact", async ({ app, page }) => {
  await paste(page, "<img src=x> milk, eggs");
  await expect(app.dialog.getByRole("alert")).toContainText("not a scenario");
  await app.click("Back to my work");
  await expect(app.title).toHaveValue("Empty");
  await paste(page, EMPTY.replace("Empty", "Other"));
  await expect(app.title).toHaveValue("Other");
});
