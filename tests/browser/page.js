// What the browser tests share: ways to use the page as a person would, and the command line beside it.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export { expect };

export const BINARY = process.env.PLACEGROUND ?? "target/checked/placeground";

export const example = (name) => readFileSync(`examples/scenarios/${name}.yaml`, "utf8");

/** The blue/green case with the report's own placements. */
export const PINNED = `version: 1
title: Pinned
seed: 7
policy: {preset: nomad, algorithm: spread}
nodes:
  - {name: node, count: 4, cpu: 6600, memory: 8000}
steps:
  - submit: {job: web, count: 3, cpu: 100, memory: 1460}
    pin: [node1, node2, node3]
  - deploy: {job: web, canary: 3}
    pin: [node4, node3, node4]
  - promote: web
`;

/** Runs `placeground COMMAND FILE ...` on a scenario's text. */
export function cli(command, text, ...options) {
  mkdirSync(test.info().outputDir, { recursive: true });
  const file = test.info().outputPath("scenario.yaml");
  writeFileSync(file, text);
  return execFileSync(BINARY, [command, file, ...options], { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** The address of a scenario on the site under test. */
export const linkTo = (text, ...options) => `./#${cli("link", text, ...options).trim().split("#")[1]}`;

export class Playground {
  constructor(page) {
    this.page = page;
    this.board = page.getByRole("group", { name: "Cluster" });
    this.why = page.getByRole("group", { name: "Explanation" });
    this.dialog = page.getByRole("dialog");
    this.caption = page.locator(".caption");
    this.steps = page.getByRole("list", { name: "Steps" }).locator(".visit");
    this.nodes = this.board.getByRole("button", { name: /^Node / });
    this.allocations = this.board.getByRole("button", { name: / v\d+ on / });
    this.editor = page.getByRole("textbox", { name: "Scenario text" });
    this.title = page.getByRole("textbox", { name: "Title" });
  }

  async visit(address = "./") {
    await this.page.goto(address);
    await this.settled();
  }

  get inFirefox() {
    return this.page.context().browser().browserType().name() === "firefox";
  }

  /** Opens a scenario from its link, and goes to its end. */
  async finish(text) {
    await this.visit(linkTo(text));
    await this.toEnd();
  }

  settled() {
    return expect(this.page.locator("main")).toHaveAttribute("aria-busy", "false");
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: typeof name === "string" });
  }

  async click(name, within) {
    await this.button(name, within).click();
    await this.settled();
  }

  async toEnd() {
    await this.settled();
    await this.page.getByRole("slider", { name: "Playhead" }).press("End");
  }

  async openExample(title) {
    await this.click("Examples");
    await this.button(new RegExp(`^${title}`), this.dialog.getByRole("group", { name: "Examples" })).click();
    await expect(this.dialog).toBeHidden();
    await this.settled();
  }

  async openFile(text, name = "mine.yaml") {
    await this.click("Examples");
    await this.dialog.getByLabel("Open file").setInputFiles({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });
  }

  async retitle(title) {
    if (this.inFirefox) {
      // Playwright's `fill` sets the value by script there, and then Enter sends no `change`.
      await this.title.press("ControlOrMeta+a");
      await this.title.pressSequentially(title);
    } else {
      await this.title.fill(title);
    }
    await this.title.press("Enter");
    await this.settled();
  }

  /** Fills the open form by its labels, and accepts it. */
  async accept(button, fields = {}) {
    for (const [label, value] of Object.entries(fields)) {
      const field = this.dialog.getByLabel(label, { exact: true });
      if (await field.isHidden()) await this.dialog.getByText("More", { exact: true }).click();
      await field.fill(value);
    }
    await this.click(button, this.dialog);
  }

  node(name) {
    return this.board.getByRole("button", { name: new RegExp(`^Node ${name}(,|$)`) });
  }

  async drag(from, to) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    await this.page.mouse.up();
    await this.settled();
  }

  /** Every allocation on the board, as `web[0] v1 on node2`. */
  layout() {
    return this.allocations.evaluateAll((all) => all.map((each) => each.getAttribute("aria-label")));
  }

  /** The rows of the Scores table, its head first. */
  async scores() {
    const table = this.page.getByRole("table", { name: "Scores", exact: true });
    await expect(table).toBeVisible();
    return table.evaluate(({ rows }) => [...rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  }

  async showText() {
    await this.page.getByRole("tab", { name: "Text" }).click();
    await expect(this.editor).toContainText("nodes");
  }

  async type(text) {
    await this.editor.press("ControlOrMeta+a");
    // Playwright's stand-in for this in Firefox leaves an empty line where a selection was.
    if (this.inFirefox) await this.editor.press("Delete");
    await this.page.keyboard.insertText(text);
  }

  async link() {
    await this.click("Share");
    const link = await this.dialog.getByRole("textbox", { name: "Link" }).inputValue();
    await this.click("Close");
    return link;
  }
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join("\n")}`)).toEqual([]);
}

export async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Notes what a context's pages throw, ask of other origins, or do against their Content Security Policy. */
async function watch(context, origin, faults) {
  context.on("weberror", (it) => it.error().message.includes("killed by the test") || faults.push(it.error().message));
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== origin && !request.url().startsWith("data:")) faults.push(request.url());
  });
  context.on("console", (message) => message.text().startsWith("Against the policy") && faults.push(message.text()));
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      console.error(`Against the policy: ${effectiveDirective} ${blockedURI}`);
    });
  });
}

export const test = base.extend({
  /** Every test fails on a fault in any of its pages, those of contexts that it makes itself included. */
  faults: [
    async ({ browser, context, baseURL }, use) => {
      const [faults, { origin }] = [[], new URL(baseURL)];
      await watch(context, origin, faults);
      browser.newContext = async (options) => {
        const made = await Object.getPrototypeOf(browser).newContext.call(browser, options);
        await watch(made, origin, faults);
        return made;
      };
      await use(faults);
      delete browser.newContext;
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  app: ({ page }, use) => use(new Playground(page)),
});
