// Shows the still of the first screen, which www/site/rehearsal.js drew, to a visitor who is about to get that screen.

/** A link, an embed, saved work and a chosen theme each make for another screen. */
function isFirstVisit(): boolean {
  if (location.hash.length > 1 || new URLSearchParams(location.search).has("embed")) return false;
  try {
    return !Object.keys({ ...localStorage, ...sessionStorage }).some((key) => key.startsWith("placeground."));
  } catch {
    return true;
  }
}

/** It lies over the page as that starts, in a shadow root so that its ids and roles are not there twice. */
export function showStill(): HTMLElement | undefined {
  const { content } = document.getElementById("still") as HTMLTemplateElement;
  if (!content.firstElementChild || !isFirstVisit()) return;
  const still = Object.assign(document.createElement("div"), { className: "still", inert: true, hidden: true });
  const styles = document.querySelector("link[rel=stylesheet]")?.cloneNode() as HTMLLinkElement;
  styles.onload = () => (still.hidden = false);
  for (const element of content.querySelectorAll<HTMLElement>("[data-style]")) {
    element.style.cssText = element.dataset.style ?? "";
  }
  still.attachShadow({ mode: "closed" }).append(styles, content);
  return document.body.appendChild(still);
}
