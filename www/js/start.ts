// Starts the page. Every file of a release is found beside this one, so no two releases can mix.
import start from "#glue";
import { coverUntilUsable, giveUp } from "./loading";

/** How long the first screen has the network to itself before the rest of the site is fetched. */
const OFFLINE_DELAY_MS = 2000;

const release = new URL(".", import.meta.url).href;

/** The Content Security Policy forbids the `style` attribute, which Yew sets. It allows the same through the CSSOM. */
function setStylesThroughCssom() {
  const { setAttribute } = Element.prototype;
  Element.prototype.setAttribute = function (this: HTMLElement, name, value) {
    if (name === "style") this.style.cssText = value;
    else setAttribute.call(this, name, value);
  };
}

/** For as long as this lock is held, the service worker keeps this release beside any newer one. */
async function holdRelease() {
  await navigator.locks.request(release, { mode: "shared" }, () => new Promise(() => {}));
}

/** Registers the service worker, unless the user wants to save data or the page is embedded in another. */
async function keepOffline() {
  const { connection } = navigator as { connection?: { saveData?: boolean } };
  const isEmbedded = window.parent !== window;
  if (!connection?.saveData && !isEmbedded) await navigator.serviceWorker.register("sw.js");
}

/** A browser may refuse locks or service workers. The page works without them. */
function ignoreRefusal() {}

const usable = coverUntilUsable();
setStylesThroughCssom();
holdRelease().catch(ignoreRefusal);
try {
  await start({ module_or_path: new URL("app.wasm", release) });
  await usable;
  setTimeout(() => keepOffline().catch(ignoreRefusal), OFFLINE_DELAY_MS);
} catch (error) {
  giveUp("Placeground could not start. Reload the page to try again. It needs WebAssembly.");
  console.error(error);
}
