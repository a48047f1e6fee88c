// The loading screen. It is plain HTML, so it shows long before any wasm has arrived, and it covers the page until
// that can act on a click.

/** Matches once the page shows a scenario, the progress of a long run, a question or an error. */
const USABLE = "main[aria-busy=false], .headway, dialog[open], [role=alert]";

const screen = document.querySelector(".loading") as HTMLElement;
const status = screen.querySelector("[role=status]") as HTMLElement;
const page = document.getElementById("page") as HTMLElement;

/** Tells a user who clicks too early that nothing can be done yet. */
function answerClick(): void {
  status.textContent = "Still loading. The controls appear as soon as they work.";
}

/** Covers the page, and resolves once it has been uncovered. */
export function coverUntilUsable(): Promise<void> {
  screen.addEventListener("click", answerClick);
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!page.querySelector(USABLE)) return;
      observer.disconnect();
      screen.remove();
      resolve();
    });
    observer.observe(page, { subtree: true, childList: true, attributeFilter: ["aria-busy", "open"] });
  });
}

/** Leaves the loading screen in place, and shows why the page could not start. */
export function giveUp(reason: string): void {
  screen.removeEventListener("click", answerClick);
  screen.classList.add("failed");
  status.role = "alert";
  status.textContent = reason;
}
