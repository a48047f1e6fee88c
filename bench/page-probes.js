// What bench/page.js runs inside the page. Each function travels there by itself, so they share nothing.

/**
 * The time from each frame to the next, in milliseconds. It plays the whole run, or scrubs through it and back at
 * two seconds each way, or drags the board about.
 * @param {"play" | "scrub" | "pan"} gesture
 */
export async function frameTimes(gesture) {
  const SWEEP = 120;
  const find = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
  const [slider, play, board] = [".scrubber", ".button.play", "svg.canvas"].map(find);
  const seek = (/** @type {number} */ share) => {
    slider.valueAsNumber = Math.round(share * Number(slider.max));
    slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
  };
  const point = (/** @type {string} */ type, /** @type {number} */ turn) => {
    const { x, y, width, height } = board.getBoundingClientRect();
    const [clientX, clientY] = [x + width / 2 + 60 * Math.sin(turn), y + height / 2 + 60 * Math.cos(turn)];
    board.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, buttons: 1, clientX, clientY }));
  };
  seek(gesture === "pan" ? 1 : 0);
  await new Promise((rested) => setTimeout(rested, 500));
  if (gesture === "play") play.click();
  if (gesture === "pan") point("pointerdown", 0);

  const times = [];
  let last = await new Promise(requestAnimationFrame);
  while (gesture === "play" ? play.textContent === "Pause" : times.length < 4 * SWEEP) {
    if (gesture === "scrub") seek(1 - Math.abs(1 - ((times.length / SWEEP) % 2)));
    if (gesture === "pan") point("pointermove", times.length / 10);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  if (gesture === "pan") point("pointerup", 0);
  return times;
}

/**
 * For placements all over the run, the milliseconds from a jump of the playhead to the frame with their scores.
 * @param {number} count
 */
export async function explanationTimes(count) {
  const slider = /** @type {HTMLInputElement} */ (document.querySelector(".scrubber"));
  const times = [];
  for (let turn = 1; times.length < count; turn++) {
    await new Promise((rested) => setTimeout(rested, 300));
    // Steps of the golden ratio spread evenly, and each is a long jump.
    slider.valueAsNumber = Math.round(((turn * 0.618034) % 1) * Number(slider.max));
    const start = performance.now();
    slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    if (!document.querySelector(".why hgroup")?.textContent?.includes("placement")) continue;
    while (!document.querySelector(".why .funnel")) await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}

/**
 * For each of so many rerolls of the seed, which frame after the click is the first to show the new run.
 * @param {number} count
 */
export async function editFrames(count) {
  const reroll = /** @type {HTMLElement} */ (document.querySelector("[aria-label=Reroll]"));
  const counts = [];
  while (counts.length < count) {
    await new Promise((rested) => setTimeout(rested, 100 + (counts.length % 17)));
    reroll.click();
    let frames = 0;
    do {
      await new Promise(requestAnimationFrame);
      frames++;
    } while (document.querySelector("main[aria-busy=true]"));
    counts.push(frames);
  }
  return counts;
}
