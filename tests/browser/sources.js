// Jobspecs for the tests, and the ways that a text reaches the page.
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect } from "./page.js";

export const EMPTY = "title: Empty\nnodes: [{name: node, count: 3, cpu: 4000, memory: 8192}]\nsteps: []\n";

export const group = (name, inGroup = "", inTask = "") => `  group "${name}" {
    ${inGroup}
    task "app" {
      driver = "docker"
      config { image = "app:1" }
      ${inTask}
    }
  }`;

export const job = (name, ...parts) => `job "${name}" {\n${parts.join("\n")}\n}\n`;

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Drags files, given as `{name: text}`, over the page and lets go. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const data = new DataTransfer();
    for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
    return data;
  }, files);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await expect(page.getByText("Drop it anywhere")).toBeVisible();
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByText("Drop it anywhere")).toBeHidden();
}

export const unpacked = (link) => inflateSync(Buffer.from(link.split(".").at(-2), "base64url")).toString();

export const summary = (app) => app.dialog.getByRole("region", { name: "Summary" });

export async function rewrite(app, label, text) {
  await app.dialog.getByRole("textbox", { name: label, exact: true }).press("ControlOrMeta+a");
  await app.page.keyboard.insertText(text);
}

/** Accepts the open dialog, and goes to the end of the run. */
export async function submit(app) {
  await app.click("Submit", app.dialog);
  await app.toEnd();
}

export async function download(app, button) {
  const [file] = await Promise.all([app.page.waitForEvent("download"), app.click(button)]);
  return readFileSync(await file.path(), "utf8");
}
