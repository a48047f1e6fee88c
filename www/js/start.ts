// Starts the page. Every file of a release is found beside this one, so no two releases can mix.
import startApp from "#app";
import { showStill } from "./still";

/** How long the first screen has the network to itself before the offline copy is fetched. */
const QUIET_MS = 2000;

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

/** Whatever of this a browser refuses, the page works without. */
async function keepOffline() {
  // For as long as this lock is held, the service worker keeps this release beside any newer one.
  const release = new URL(".", import.meta.url).href;
  await new Promise((held, refused) => {
    navigator.locks.request(release, { mode: "shared" }, () => new Promise(held)).catch(refused);
  });
  const { connection } = navigator as { connection?: { saveData?: boolean } };
  if (connection?.saveData || window.parent !== window) return;
  await firstScreen();
  await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  await navigator.serviceWorker.register("sw.js");
}

const splash = document.querySelector(".splash") as HTMLElement;
const still = showStill();
setStylesThroughCssom();
keepOffline().catch(() => undefined);
try {
  await startApp({ module_or_path: new URL("app_bg.wasm", import.meta.url) });
  if (still) await firstScreen();
  splash.remove();
} catch (error) {
  splash.textContent = "Placeground could not start. Reload the page to try again. It needs WebAssembly.";
  console.error(error);
}
still?.remove();
