// The first worker has no readers of jobspecs, manifests or exports. The full one takes over when they are needed.
import { cli, example, expect, linkTo, test } from "./page.js";

const scripts = (page) => page.workers().map((worker) => worker.url().split("/").pop());

for (const name of ["ask-why-not", "ask-restart-skew"]) {
  test(`the full worker takes over unseen, and gives the command line's run: ${name}`, async ({ app, page }) => {
    await app.visit();
    expect(scripts(page)).toEqual(["worker_loader.js"]);
    await app.openFile(example(name));
    await expect(app.dialog).toBeHidden();
    await app.toEnd();
    const { running } = JSON.parse(cli("run", example(name), "--format", "json")).steps.at(-1);
    const nodes = async () => (await app.layout()).map((label) => / on ([^\s,]+)/.exec(label)[1]).sort();
    await expect.poll(nodes).toEqual(running.flatMap(({ node, count }) => Array(count).fill(node)).sort());
    await expect(page.getByRole("alert")).toBeHidden();
    await expect.poll(() => scripts(page)).toEqual(["full_worker_loader.js"]);
  });
}

test("if the full worker cannot be fetched, the page says so and the rest still works", async ({ app, context }) => {
  await context.route("**/full_worker_loader.js", (route) => route.abort());
  await app.visit(linkTo(example("ask-why-not")));
  await expect(app.dialog).toContainText("could not load");
  await app.page.keyboard.press("Escape");
  await app.allocations.first().click();
  expect(await app.scores()).toHaveLength(5);
});
