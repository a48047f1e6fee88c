import { expect, PINNED, test } from "./page.js";
import { countPatches, readPixels, readSvg, saved } from "./picture.js";
import { show } from "./studies.js";

const FONTS = ["Instrument Sans", "JetBrains Mono"];
const NODES = ["node1", "node2", "node3", "node4"];
/** In the light theme: the first job, a full node of an overview, and the ground of the pending work. */
const [BLUE, FULL, WAITING] = [0x2b5cd9, 0x22307e, 0xfff4d1];

const readPng = async (app, button) => readPixels(app, await saved(app, button), "image/png");

test("the board's SVG holds its nodes and both fonts, and its PNG is drawn in those fonts", async ({ app }) => {
  await app.finish(PINNED);
  await app.click("Share");
  const svg = await saved(app, "Board as SVG");
  const { fonts, nodes, texts } = await readSvg(app, svg);
  expect([fonts, nodes]).toEqual([FONTS, NODES]);
  expect(texts).toContain("Policy nomad (algorithm: spread), seed 7, at step 3.");
  expect(String(svg)).not.toMatch(/var\(--|url\("?http/);

  const png = await readPng(app, "Board as PNG");
  expect(countPatches(png, BLUE, 2000)).toBe(3);
  const differences = async (text) => {
    const { colours } = await readPixels(app, Buffer.from(text), "image/svg+xml", 2);
    return colours.filter((colour, at) => colour !== png.colours[at]).length;
  };
  expect(await differences(String(svg))).toBe(0);
  expect(await differences(String(svg).replace(/<style>.*<\/style>/, ""))).toBeGreaterThan(1000);
});

test("the pictures hold all the pending work", async ({ app }) => {
  await app.finish(`${PINNED}  - submit: {job: big, copies: 9, count: 2, memory: 9000}\n`);
  await app.click("Share");
  const { texts } = await readSvg(app, await saved(app, "Board as SVG"));
  expect(texts).toContain("18 pending");
  expect(texts.filter((text) => /^big\d × 2$/.test(text))).toHaveLength(9);
  expect(countPatches(await readPng(app, "Board as PNG"), WAITING, 2000)).toBeGreaterThan(0);
});

for (const count of [301, 2000]) {
  test(`the pictures of an overview hold each of ${count} nodes, and the legend`, async ({ app }) => {
    await app.finish(`nodes: [{name: node, count: ${count}, cpu: 1000, memory: 1000}]
steps: [{submit: {job: web, count: ${count}, cpu: 1000, memory: 1000}}]`);
    await app.click("Share");
    const svg = await saved(app, "Board as SVG");
    expect((await readSvg(app, svg)).texts).toContain(">80%");
    // The legend has one more patch of that colour.
    expect(countPatches(await readPixels(app, svg, "image/svg+xml"), FULL, 20)).toBe(count + 1);
    expect(countPatches(await readPng(app, "Board as PNG"), FULL, 80)).toBe(count + 1);
  });
}

const VIEWS = [
  ["Odds", "Odds", "Exact", ".outcome .share strong"],
  ["Compare", "Comparison", "They first part", ".lane .name strong"],
  ["Measures", "Measures", "Point at a chart", ".plot-card li strong"],
];

for (const [view, name, ready, figures] of VIEWS) {
  test(`from ${view}, that view and the board can both be saved`, async ({ app, page }) => {
    await app.finish(PINNED.replace(/ +pin: .*\n/g, ""));
    await show(page, view);
    await expect(page.getByRole("tabpanel", { name: view })).toContainText(ready);
    const shown = await page.locator(figures).allTextContents();
    expect(shown.length).toBeGreaterThan(1);
    await app.click("Share");
    const { fonts, texts } = await readSvg(app, await saved(app, `${name} as SVG`));
    expect(fonts).toEqual(FONTS);
    expect(texts).toEqual(expect.arrayContaining(shown));
    if (view !== "Measures") expect(countPatches(await readPng(app, `${name} as PNG`), BLUE, 500)).toBeGreaterThan(5);
    expect((await readSvg(app, await saved(app, "Board as SVG"))).nodes).toEqual(NODES);
  });
}

test("markup in a title, a name or a formula stays text in every picture", async ({ app, page }) => {
  const markup = "]]><a href='x'><script/>&lt;";
  await app.finish(JSON.stringify({
    title: markup,
    policy: { preset: "nomad", scorers: { mine: { formula: `has("a", "${markup}")` } } },
    nodes: [{ name: markup, cpu: 1000, memory: 1000 }],
    steps: [{ submit: { job: markup, count: 2, memory: 600 } }],
  }));
  await show(page, "Compare");
  await expect(page.locator(".lane .mini")).toHaveCount(2);
  await app.click("Share");
  for (const button of ["Board as SVG", "Comparison as SVG"]) {
    const { elements, texts } = await readSvg(app, await saved(app, button));
    expect(texts).toContain(markup);
    expect(elements.filter((name) => ["a", "script", "foreignObject"].includes(name))).toEqual([]);
  }
});

test("a picture whose fonts cannot be fetched is not saved, and the cause is given", async ({ app, page }) => {
  await app.finish(PINNED);
  await app.click("Share");
  await page.route("**/*.woff2", (route) => route.fulfill({ status: 404 }));
  await app.click("Board as PNG");
  await expect(app.dialog).toContainText("The picture could not be made: its fonts could not be fetched");
});
