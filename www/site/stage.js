// Enough of a browser, in Node, to run the built page and its workers, and to learn which functions they call.
import { readFileSync } from "node:fs";
import { isMainThread, parentPort, Worker as Thread, workerData } from "node:worker_threads";

/** The board in a window of 1366 × 768. */
export const BOARD = { width: 764, height: 500 };
const MOST_FUNCTIONS = 1 << 16;

/** @param {string | URL} file */
async function fetchFile(file) {
  return { ok: true, arrayBuffer: async () => readFileSync(new URL(file)) };
}

/**
 * Gives a way to copy out the marks that this thread's wasm has made: see `marking` in split.js.
 * @param {Uint8Array} marks
 */
function watchWasm(marks) {
  const { instantiate } = WebAssembly;
  let /** @type {WebAssembly.Memory | undefined} */ memory;
  Object.assign(WebAssembly, {
    async instantiate(/** @type {BufferSource} */ bytes, /** @type {WebAssembly.Imports} */ imports) {
      const made = await instantiate(bytes, imports);
      memory ??= /** @type {WebAssembly.Memory} */ (made.instance.exports.memory);
      return made;
    },
  });
  return () => memory && new Uint8Array(memory.buffer, 0, marks.length).forEach((mark, at) => (marks[at] ||= mark));
}

/** @param {{ script: string, marks: Uint8Array }} given */
function becomeWorker({ script, marks }) {
  const copyMarks = watchWasm(marks);
  const postMessage = (/** @type {unknown} */ message) => parentPort?.postMessage(message);
  const location = new URL(script);
  Object.assign(globalThis, { self: globalThis, location, fetch: fetchFile, postMessage, reportError: console.error });
  parentPort?.on("message", (data) => {
    self.onmessage?.(new MessageEvent("message", { data }));
    copyMarks();
  });
  new Function(readFileSync(location, "utf8"))();
}

/** Gives a way to ask which functions of the page and of its workers have been called. */
export async function becomeBrowser() {
  const { GlobalRegistrator } = await import("@happy-dom/global-registrator");
  GlobalRegistrator.register({ url: "http://localhost/", width: 1366, height: 768 });
  const [app, worker] = [0, 1].map(() => new Uint8Array(new SharedArrayBuffer(MOST_FUNCTIONS)));
  class Worker extends EventTarget {
    constructor(/** @type {string} */ script) {
      super();
      const thread = new Thread(new URL(import.meta.url), { workerData: { script, marks: worker } });
      thread.on("message", (data) => this.dispatchEvent(new MessageEvent("message", { data })));
      Object.assign(this, { postMessage: thread.postMessage.bind(thread), terminate: thread.terminate.bind(thread) });
    }
  }
  class ResizeObserver {
    constructor(/** @type {(entries: unknown[]) => void} */ resized) {
      Object.assign(this, { observe: () => setTimeout(resized, 0, []), unobserve() {}, disconnect() {} });
    }
  }
  Object.assign(globalThis, { Worker, ResizeObserver, fetch: fetchFile });
  // The same seeds in every build give the same release.
  let draws = 0;
  Object.assign(crypto, { getRandomValues: (/** @type {Uint8Array} */ bytes) => bytes.fill(++draws) });
  Object.defineProperty(Window, Symbol.hasInstance, { value: (/** @type {unknown} */ it) => it === globalThis });
  Element.prototype.getBoundingClientRect = () => new DOMRect(0, 0, BOARD.width, BOARD.height);
  // The policy forbids the `style` attribute, so each element's goes in `data-style`, which still.ts applies.
  for (const { prototype } of [HTMLElement, SVGElement]) {
    Object.defineProperty(prototype, "style", {
      get() {
        return Object.defineProperty({}, "cssText", { set: this.setAttribute.bind(this, "data-style") });
      },
    });
  }
  const copyMarks = watchWasm(app);
  return () => {
    copyMarks();
    return Object.fromEntries(Object.entries({ app, worker }).map(([name, marks]) => [name, marks.join("")]));
  };
}

if (!isMainThread) becomeWorker(workerData);
