// Prints the first screen as HTML, by running the built page and its worker without a browser. A first visit shows
// this still while the wasm is on its way.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isMainThread, parentPort, Worker as Thread, workerData } from "node:worker_threads";

/** The board in a window of 1366 × 768. In any other, the still's board is scaled to fit. */
const BOARD = { width: 764, height: 500 };
const PATIENCE_MS = 60_000;

/** @param {string | URL} file */
const fetchFile = async (file) => new Response(readFileSync(file), { headers: { "Content-Type": "application/wasm" } });

/** @param {string} script */
function runWorker(script) {
  Object.assign(globalThis, {
    self: globalThis,
    fetch: (/** @type {string} */ file) => fetchFile(new URL(file, script)),
    postMessage: (/** @type {unknown} */ message) => parentPort?.postMessage(message),
    reportError: console.error,
  });
  parentPort?.on("message", (data) => self.onmessage?.(new MessageEvent("message", { data })));
  new Function(readFileSync(new URL(script), "utf8"))();
}

/** Gives Node a DOM, workers, and the one measurement that the page takes. */
async function becomeBrowser() {
  const { GlobalRegistrator } = await import("@happy-dom/global-registrator");
  const { Response } = globalThis;
  GlobalRegistrator.register({ url: "http://localhost/", width: 1366, height: 768 });
  class Worker extends EventTarget {
    constructor(/** @type {string} */ script) {
      super();
      const thread = new Thread(new URL(import.meta.url), { workerData: script });
      thread.on("message", (data) => this.dispatchEvent(new MessageEvent("message", { data })));
      Object.assign(this, { postMessage: thread.postMessage.bind(thread), terminate: thread.terminate.bind(thread) });
    }
  }
  class ResizeObserver {
    constructor(/** @type {(entries: unknown[]) => void} */ resized) {
      Object.assign(this, { observe: () => setTimeout(resized, 0, []), unobserve() {}, disconnect() {} });
    }
  }
  Object.assign(globalThis, { Response, Worker, ResizeObserver, fetch: fetchFile });
  Object.defineProperty(Window, Symbol.hasInstance, { value: (/** @type {unknown} */ it) => it === globalThis });
  Element.prototype.getBoundingClientRect = () => new DOMRect(0, 0, BOARD.width, BOARD.height);
  // The policy forbids the `style` attribute, so each element's goes in `data-style`, which still.ts applies.
  for (const { prototype } of [HTMLElement, SVGElement]) {
    Object.defineProperty(prototype, "style", {
      get() {
        return Object.defineProperty({}, "cssText", { set: (rules) => this.setAttribute("data-style", rules) });
      },
    });
  }
}

/** @param {string} folder */
async function draw(folder) {
  await becomeBrowser();
  document.body.innerHTML = '<div id="page"></div><p class="splash"></p><template id="still"></template>';
  await import(pathToFileURL(resolve(folder, "start.js")).href);
  const page = /** @type {Element} */ (document.getElementById("page"));
  const deadline = Date.now() + PATIENCE_MS;
  for (let before = ""; !page.querySelector("main[aria-busy=false]") || before !== page.innerHTML; await sleep(500)) {
    if (Date.now() > deadline) throw new Error("the page did not come to rest");
    before = page.innerHTML;
  }
  const board = page.querySelector("svg.canvas");
  if (!board?.querySelector("text")) throw new Error(`the page drew no cluster: ${page.textContent}`);
  board.setAttribute("viewBox", `0 0 ${BOARD.width} ${BOARD.height}`);
  for (const input of page.querySelectorAll("input")) input.setAttribute("value", input.value);
  for (const select of page.querySelectorAll("select")) select.selectedOptions[0]?.setAttribute("selected", "");
  return page.innerHTML;
}

if (isMainThread) process.stdout.write(await draw(process.argv[2]), () => process.exit());
else runWorker(workerData);
