// What the tests of the odds, the comparison and the charts share.
import { readFileSync } from "node:fs";

export const show = (page, view) => page.getByRole("tab", { name: view, exact: true }).click();

export const menu = (page, name) => page.getByRole("combobox", { name, exact: true });

/** The text of the file that a button saves. */
export async function exported(app, what, format) {
  const saved = app.page.waitForEvent("download");
  await app.click(`Export the ${what} as ${format}`);
  return readFileSync(await (await saved).path(), "utf8");
}

/** Makes every slice past this seed all but endless, so that a sweep is truly at work however fast the machine is. */
export function prolongSweeps(page, from) {
  return page.addInitScript((from) => {
    const post = Worker.prototype.postMessage;
    const end = Worker.prototype.terminate;
    const busy = (window.prolonged = new Set());
    Worker.prototype.postMessage = function (message) {
      const seeds = message[1].Sweep?.seeds;
      if (seeds?.start > from) {
        seeds.end += 1e12;
        busy.add(this);
      }
      post.call(this, message);
    };
    Worker.prototype.terminate = function () {
      busy.delete(this);
      end.call(this);
    };
  }, from);
}

export const prolonged = (page) => page.evaluate(() => window.prolonged.size);
