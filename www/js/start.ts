// Starts the page. Every file of a release is found beside this one, so no two releases can mix.
import start from "#glue";
import { coverUntilUsable, giveUp } from "./loading";

/** How long the first screen has the network to itself before the rest of the site is fetched. */
const QUIET_MS = 2000;

const release = new URL(".", import.meta.url).href;

/** The policy forbids the `style` attribute, which Yew sets, but not the same rules given through the CSSOM. */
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

async function keepOffline() {
  const { connection } = navigator as { connection?: { saveData?: boolean } };
  if (!connection?.saveData && window.parent === window) await navigator.serviceWorker.register("sw.js");
}

/** Whatever of this a browser refuses, the page works without. */
const refused = () => {};

const usable = coverUntilUsable();
setStylesThroughCssom();
holdRelease().catch(refused);
try {
  await start({ module_or_path: new URL("app.wasm", release) });
  await usable;
  setTimeout(() => keepOffline().catch(refused), QUIET_MS);
} catch (error) {
  giveUp("Placeground could not start. Reload the page to try again. It needs WebAssembly.");
  console.error(error);
}
