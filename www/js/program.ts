// Runs the page's wasm or the worker's. In a release each comes in two parts: see www/site/split.js.
import * as glue from "#glue";
import { join, SECTION, write } from "./sections.js";

/** A module that exports the function that it imports. Only so can one of JavaScript's go in a table. */
const WRAPPER = write([
  [SECTION.type, [1, 0x60, 0, 0]],
  [SECTION.import, [1, 0, 0, 0, 0]],
  [SECTION.export, [1, 0, 0, 0]],
]);

async function download(address: URL, signal?: AbortSignal) {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Running wasm cannot wait for a promise. A page may read only text in this way, so each byte comes as a character. */
function downloadNow(address: URL) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw new Error(`${address} gave status ${request.status}`);
  const text = request.responseText;
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

async function isKeptOffline(address: URL) {
  try {
    return Boolean(await caches.match(address, { ignoreVary: true }));
  } catch {
    return false;
  }
}

/**
 * Starts the first part, and gives a way to fetch the rest ahead of need. Failing that, the first call of a function
 * that is in the rest waits for it. If it cannot be had then, `onLost` is told, and the program cannot go on.
 */
export async function start(name: string, folder: string, onLost = () => {}): Promise<() => Promise<void>> {
  const [first, imports] = [await download(new URL(`${name}.wasm`, folder)), glue.imports()];
  const { instance, module } = await WebAssembly.instantiate(first, imports);
  const { slots, awaited } = instance.exports as { slots?: WebAssembly.Table; awaited?: WebAssembly.Global };
  const [address, ahead] = [new URL(`${name}-rest.wasm`, folder), new AbortController()];

  function link(rest: Uint8Array) {
    if (!awaited?.value) return;
    new WebAssembly.Instance(new WebAssembly.Module(join(first, rest)), { ...imports, first: instance.exports });
    awaited.value = 0;
  }

  function linkNow() {
    ahead.abort();
    try {
      link(downloadNow(address));
    } catch (error) {
      onLost();
      throw error;
    }
  }

  let linking: Promise<void> | undefined;
  async function linkAhead() {
    if (awaited?.value) await (linking ??= download(address, ahead.signal).then(link).catch(() => (linking = undefined)));
  }

  slots?.set(0, (await WebAssembly.instantiate(WRAPPER, { "": { "": linkNow } })).instance.exports[""]);
  if (await isKeptOffline(address)) await linkAhead();
  glue.run(instance, module);
  return linkAhead;
}
