import { cli, example, expect, PINNED, test } from "./page.js";

for (const [how, kill] of Object.entries({
  throws: () => {
    self.onmessage = () => {
      throw new Error("killed by the test");
    };
  },
  "falls silent": () => (self.onmessage = null),
})) {
  test(`a worker that ${how} is replaced, and given the scenario again`, async ({ app, page }) => {
    await app.visit();
    const [first] = page.workers();
    await first.evaluate(kill);
    await app.allocations.first().click();
    expect(await app.scores()).toHaveLength(5);
    expect(page.workers()).not.toContain(first);
  });
}

test("a scenario that kills every worker is given up, and can be undone", async ({ app, page, context }) => {
  const poison = `
    const answer = Object.getOwnPropertyDescriptor(self, "onmessage").set;
    Object.defineProperty(self, "onmessage", { set: (listener) => answer.call(self, (message) => {
      if (message.data[1].Load?.scenario.seed === 666) throw new Error("killed by the test");
      listener(message);
    }) });`;
  await context.route("**/worker_loader.js", async (route) => {
    await route.fulfill({ contentType: "text/javascript", body: poison + (await (await route.fetch()).text()) });
  });
  await app.visit();
  const seed = page.getByRole("textbox", { name: "Seed" });
  await seed.fill("666");
  await seed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("stopped twice");
  await app.click("Undo the edit");
  await expect(page.getByRole("alert")).toBeHidden();
  await app.allocations.first().click();
  expect(await app.scores()).toHaveLength(5);
});

const CHURN = `
seed: 1
policy: nomad
nodes:
  - {name: a, count: 7, cpu: 3100, memory: 7001, labels: {rack: a}}
  - {name: b, count: 6, cpu: 5300, memory: 3907, labels: {rack: b}}
steps:
  - submit: {job: web, count: 11, cpu: 733, memory: 911, spread: rack}
  - submit: {job: db, count: 9, cpu: 1201, memory: 2503, limit: {host: 1}}
  - deploy: {job: web, canary: 2}
  - promote: web
  - fail: {rack: a}
  - recover: {rack: a}
  - drain: [b1, b2]
  - scale: {job: web, count: 4}`;

/** Runs in the page: each step's placements as a worker of its own gives them, in the command line's form. */
async function placementsInWasm(text) {
  const worker = new Worker(new URL("worker_loader.js", document.querySelector("script[src]").src));
  await new Promise((ready) => (worker.onmessage = ready));
  const ask = (request) =>
    new Promise((answered) => {
      worker.onmessage = ({ data }) => data.Answered && answered(data.Answered[1]);
      worker.postMessage([1, request]);
    });
  const { scenario } = (await ask({ Parse: { text } })).Opened;
  const timeline = (await ask({ Load: { scenario } })).Timeline;
  const name = (node) => timeline.nodes[node]?.node.name ?? null;
  const steps = timeline.steps.map(() => []);
  for (const { step, kind } of timeline.events.filter((event) => event.kind.Placement)) {
    const why = (await ask({ Explain: { at: { step, placement: kind.Placement.number } } })).Explanation;
    const scores = (all) => why.columns.flatMap((column, index) => (all[index] ? [[column.name, all[index].value]] : []));
    steps[step].push({
      node: name(kind.Placement.landed?.[1]),
      candidates: why.candidates.map((it) => ({
        node: name(it.node),
        sampled: it.reached !== undefined,
        final: it.total,
        scores: Object.fromEntries(scores(it.scores)),
      })),
      rejected: why.rejected.map((it) => ({ node: name(it.node), filter: it.filter })),
    });
  }
  worker.terminate();
  return steps;
}

const scenarios = { pinned: PINNED, churn: CHURN };
for (const name of ["blue-green", "first-node", "textbook"]) scenarios[name] = example(name);

for (const [name, scenario] of Object.entries(scenarios)) {
  test(`wasm and native agree to the last digit: ${name}`, async ({ app, page }) => {
    await app.visit();
    for (const seed of [1, 2, 77, 4294967297, Number.MAX_SAFE_INTEGER]) {
      const text = scenario.replace(/^seed: \d+/m, `seed: ${seed}`);
      const native = JSON.parse(cli("run", text, "--explain", "--format", "json")).steps.map((step) => step.placements);
      expect(native.flat().length).toBeGreaterThan(0);
      expect(native).toMatchObject(await page.evaluate(placementsInWasm, text));
    }
  });
}
