// The board as a file that stands alone: its styles and fonts are written into it.

const MARGIN = 24;
const PNG_SCALE = 2;
const LONGEST_PNG_SIDE = 4096;
const PROPERTIES = [
  "display", "fill", "fill-opacity", "font-family", "font-size", "font-weight", "letter-spacing", "opacity", "stroke",
  "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "stroke-width", "text-anchor", "vector-effect",
];

function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("the file could not be read"));
    reader.readAsDataURL(blob);
  });
}

async function fonts(): Promise<string> {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const faces = rules.filter((rule) => rule instanceof CSSFontFaceRule).map(async ({ cssText }) => {
    const address = /url\("(.+?)"\)/.exec(cssText)?.[1] ?? "";
    return cssText.replace(address, await dataAddress(await (await fetch(address)).blob()));
  });
  return (await Promise.all(faces)).join("");
}

/** A copy with each element's look in attributes, which every program that reads SVG understands. */
function styledCopy<Kind extends Element>(original: Kind): Kind {
  const copy = original.cloneNode(true) as Kind;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [original, ...original.querySelectorAll("*")].forEach((element, index) => {
    const [style, twin] = [getComputedStyle(element), copies[index] as Element];
    if (style.transform !== "none") twin.setAttribute("transform", style.transform);
    for (const name of PROPERTIES) {
      twin.setAttribute(name, style.getPropertyValue(name).replace(/url\(".*#(.+)"\)/, "url(#$1)"));
    }
    for (const name of ["class", "style", "tabindex", "role", "aria-pressed"]) twin.removeAttribute(name);
  });
  return copy;
}

async function drawing(title: string) {
  const canvas = document.querySelector(".canvas");
  const scene = canvas?.querySelector<SVGGElement>(":scope > g");
  if (!canvas || !scene) throw new Error("there is no board");
  canvas.getAnimations({ subtree: true }).forEach((animation) => animation.finish());
  const box = scene.getBBox();
  const [x, y] = [box.x - MARGIN, box.y - MARGIN].map(Math.floor);
  const [width, height] = [Math.ceil(box.width) + 2 * MARGIN, Math.ceil(box.height) + 2 * MARGIN];
  const make = (name: string, attributes: Record<string, unknown>, text = "") => {
    const element = document.createElementNS(canvas.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.textContent = text;
    return element;
  };
  const nodes = styledCopy(scene);
  nodes.removeAttribute("transform");
  const svg = make("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, role: "img" });
  const ground = make("rect", { x, y, width, height, fill: getComputedStyle(document.body).backgroundColor });
  const patterns = [...canvas.querySelectorAll("pattern")].map(styledCopy);
  patterns.forEach((pattern) => pattern.removeAttribute("transform"));
  svg.append(make("title", {}, title), make("style", {}, await fonts()), ...patterns, ground, nodes);
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
  return { blob: new Blob([text], { type: "image/svg+xml" }), width, height };
}

async function painted(svg: Blob, width: number, height: number): Promise<Blob> {
  const image = new Image();
  image.src = await dataAddress(svg);
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_PNG_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveBoard(title: string, format: "svg" | "png") {
  const { blob, width, height } = await drawing(title);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(format === "svg" ? blob : await painted(blob, width, height));
  anchor.download = `${title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "board"}.${format}`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}
