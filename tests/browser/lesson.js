// Using a lesson as a learner would.
import { expect } from "./page.js";

export class Learner {
  constructor(app) {
    this.app = app;
    this.player = app.page.getByRole("region", { name: "Lesson" });
    this.card = this.player.getByRole("group", { name: "Card" });
    this.answers = this.card.getByRole("group", { name: "Answers" });
    this.cures = this.card.getByRole("group", { name: "Things to try" }).getByRole("button");
    this.verdict = this.card.locator(".verdict");
    this.place = this.player.locator(".count");
  }

  entry(title) {
    return this.app.dialog.locator(".shelf").getByRole("button").filter({ hasText: title });
  }

  async open(title) {
    await this.app.click("Learn");
    await this.entry(title).click();
    await expect(this.card.getByRole("heading", { name: title })).toBeVisible();
  }

  /** Goes to the next card. */
  async next() {
    const before = await this.place.textContent();
    await this.app.button(/^(Start|Next)$/, this.player).click();
    await expect(this.place).not.toHaveText(before);
    await this.app.settled();
  }

  /** Goes on, answering nothing, until something is in sight. */
  async skipTo(wanted) {
    while (await wanted.isHidden()) {
      await this.app.page.keyboard.press("PageDown");
      await this.app.settled();
    }
  }

  async placeOn(...nodes) {
    for (const node of nodes) {
      const work = await this.card.locator(".work").textContent();
      await this.app.button(node, this.answers).click();
      await expect(this.card).not.toContainText(work);
    }
  }

  async tune(options) {
    for (const [key, value] of Object.entries(options)) await this.card.getByLabel(key).fill(value);
    await this.app.click("Try it");
  }
}
