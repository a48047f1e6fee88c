// Rehearses a first visit on the built site. It prints, as JSON, a still of the first screen, and which functions the
// visit called. They are the ones that a real visit fetches first.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { becomeBrowser, BOARD } from "./stage.js";

const PATIENCE_MS = 60_000;
/** Each way in which the first example can end has code of its own. */
const REROLLS = 12;
const CLICK = "pointerover pointermove pointerdown mousedown focusin pointerup mouseup click pointerout".split(" ");

const called = await becomeBrowser();
document.body.innerHTML = '<div id="page"></div><p class="splash"></p><template id="still"></template>';
const page = /** @type {Element} */ (document.getElementById("page"));

/** Waits until the page has what is named, is not busy, and has stopped changing. */
async function settle(selector = "main") {
  const deadline = Date.now() + PATIENCE_MS;
  const isReady = () => page.querySelector("main[aria-busy=false]") && page.querySelector(selector);
  for (let before = ""; !isReady() || before !== page.innerHTML; await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`the page did not come to rest with ${selector}`);
    before = page.innerHTML;
  }
}

/** @type {(selector: string, name?: RegExp) => Element} */
function find(selector, name = /^/) {
  const found = [...page.querySelectorAll(selector)].find((it) => name.test(it.getAttribute("aria-label") ?? it.textContent));
  if (!found) throw new Error(`the page has no ${selector} named ${name}`);
  return found;
}

/** @param {RegExp} name */
function click(name) {
  const target = find("button, [role=button]", name);
  for (const type of CLICK) {
    target.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, clientX: 200, clientY: 200 }));
  }
}

/** @param {string} key */
const press = (key) => page.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function still() {
  const copy = /** @type {Element} */ (page.cloneNode(true));
  copy.querySelector("svg.canvas")?.setAttribute("viewBox", `0 0 ${BOARD.width} ${BOARD.height}`);
  const twins = copy.querySelectorAll("input, select");
  page.querySelectorAll("input, select").forEach((field, at) => {
    const { value } = /** @type {HTMLInputElement} */ (field);
    if (field.localName === "input") twins[at].setAttribute("value", value);
    else [...twins[at].children].find((it) => it.getAttribute("value") === value)?.setAttribute("selected", "");
  });
  return copy.innerHTML;
}

async function play() {
  click(/^Play$/);
  await sleep(2000);
  click(/^Pause$/);
  const playhead = /** @type {HTMLInputElement} */ (find("input", /^Playhead$/));
  while (Number(playhead.value) < Number(playhead.max)) {
    const before = playhead.value;
    press("ArrowRight");
    await settle();
    if (playhead.value === before) throw new Error("the playhead does not move");
  }
}

async function inspect() {
  click(/ v\d+ on /);
  await settle("table");
  click(/^Node /);
  await settle();
}

async function shareAndOpen() {
  click(/^Share$/);
  await settle("dialog input");
  const link = /** @type {HTMLInputElement} */ (find("dialog input", /^Link$/)).value;
  click(/^Close$/);
  await settle();
  location.hash = new URL(link).hash;
  dispatchEvent(new Event("popstate"));
  await sleep(100);
  await settle();
}

await import(pathToFileURL(resolve(process.argv[2], "start.js")).href);
await settle("svg.canvas text");
const screen = still();
await play();
await inspect();
for (let turn = 0; turn < REROLLS; turn++) {
  click(/^Reroll$/);
  await settle();
  await shareAndOpen();
  press("End");
  await settle();
  await inspect();
}
// A page that is being left can fetch nothing.
dispatchEvent(new Event("beforeunload"));
process.stdout.write(JSON.stringify({ still: screen, called: called() }), () => process.exit());
