// Measuring the page as it is drawn. Each function gives the names of what is wrong, so a test expects none.

const CONTROLS = "button, select, summary, input, a[href]:not(.prose a)";

/** Lets whatever slides or fades come to its end. */
const finishAnimations = (root) =>
  root.evaluate(() => document.getAnimations().forEach((it) => it.effect.getTiming().iterations === 1 && it.finish()));

/** The controls within `root` that are smaller than a fingertip. */
export function smallTargets(root) {
  return root.locator(CONTROLS).filter({ visible: true }).evaluateAll((controls) => {
    const isSmall = (it) => Math.min(it.offsetWidth, it.offsetHeight) < 44 && !it.matches(".unseen, .skips *");
    const name = (it) => it.ariaLabel ?? it.textContent;
    return controls.filter(isSmall).map((it) => `${name(it)}: ${it.offsetWidth} × ${it.offsetHeight}`);
  });
}

/** Those of `things` that are not wholly in sight: outside the window, scrolled away, clipped or covered. */
export function outOfSight(things) {
  return things.filter({ visible: true }).evaluateAll((all) => {
    const isHidden = (it) => {
      const { left, right, top, bottom } = it.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const points = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
      return !points.every((point) => it.contains(document.elementFromPoint(...point)));
    };
    return all.filter((it) => !it.disabled && isHidden(it)).map((it) => it.ariaLabel ?? it.textContent);
  });
}

/** The pairs, one of `these` and one of `those`, whose boxes meet. */
export async function overlaps(these, those) {
  await finishAnimations(these.first());
  const measure = (things) =>
    things.filter({ visible: true }).evaluateAll((all) =>
      all.map((it) => ({ name: it.ariaLabel ?? it.textContent, ...it.getBoundingClientRect().toJSON() })));
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const others = await measure(those);
  return (await measure(these)).flatMap((a) => others.filter((b) => meet(a, b)).map((b) => `${a.name} and ${b.name}`));
}

/** The least size, in pixels on the screen, of these words on the board. */
export function smallestPrint(words) {
  return words.evaluateAll((all) =>
    Math.min(...all.map((it) => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a)));
}
