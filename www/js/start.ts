// Starts the page. Every file of a release is found beside this one, so no two releases can mix.
import { start } from "./program";
import { showStill } from "./still";

/** How long the first screen has the network to itself before the rest of the site is fetched. */
const QUIET_MS = 2000;

const release = new URL(".", import.meta.url).href;
const splash = document.querySelector(".splash") as HTMLElement;

/** The policy forbids the `style` attribute, which Yew sets, but not the same rules given through the CSSOM. */
function setStylesThroughCssom() {
  const { setAttribute } = Element.prototype;
  Element.prototype.setAttribute = function (this: HTMLElement, name, value) {
    if (name === "style") this.style.cssText = value;
    else setAttribute.call(this, name, value);
  };
}

function firstScreen(): Promise<void> {
  return new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector("main[aria-busy=false]")) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    look();
  });
}

/** For as long as this lock is held, the service worker keeps this release beside any newer one. */
async function holdRelease() {
  await navigator.locks.request(release, { mode: "shared" }, () => new Promise(() => {}));
}

async function keepOffline() {
  const { connection } = navigator as { connection?: { saveData?: boolean } };
  if (!connection?.saveData && window.parent === window) await navigator.serviceWorker.register("sw.js");
}

function giveUp(message: string) {
  Object.assign(splash, { textContent: message, role: "alert" });
  document.getElementById("page")?.replaceWith(splash);
  still?.remove();
}

/** Whatever of this a browser refuses, the page works without. */
const refused = () => {};
const still = showStill();
setStylesThroughCssom();
holdRelease().catch(refused);
try {
  const lost = () => giveUp("Part of Placeground could not be fetched. Reload the page to go on from your saved work.");
  const fetchRest = await start("app", release, lost);
  if (still) await firstScreen();
  if (document.getElementById("page")) splash.remove();
  still?.remove();
  for (const use of ["pointerdown", "keydown"]) addEventListener(use, fetchRest, { capture: true, once: true });
  await firstScreen();
  setTimeout(() => fetchRest().then(keepOffline).catch(refused), QUIET_MS);
} catch (error) {
  giveUp("Placeground could not start. Reload the page to try again. It needs WebAssembly.");
  console.error(error);
}
