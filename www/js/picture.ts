// Saves a part of the page as a file that stands alone: its styles and fonts are written into it.
//
// A copy of that part is laid out on a sheet, with its legend and its foot. The sheet is traced as SVG, and is
// gone again before the browser paints.
import { svgElement, trace } from "./tracing";

/** The room around the nodes, and the bounds on a picture's size, in pixels. */
const MARGIN = 24;
const NARROWEST_SHEET = 480;
const LONGEST_BOARD_SIDE = 2000;
const LONGEST_PNG_SIDE = 4096;

function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("the file could not be read"));
    reader.readAsDataURL(blob);
  });
}

/** A `@font-face` rule with its font inside. The font's address is relative to the style sheet, not to the page. */
async function embeddedFont(rule: CSSFontFaceRule): Promise<string> {
  const address = /url\("(.+?)"\)/.exec(rule.cssText)?.[1] ?? "";
  const response = await fetch(new URL(address, rule.parentStyleSheet?.href ?? undefined)).catch(() => null);
  if (!response?.ok) throw new Error("its fonts could not be fetched; check your connection, and try again");
  const font = new Blob([await response.arrayBuffer()], { type: "font/woff2" });
  return rule.cssText.replace(address, await dataAddress(font));
}

async function embeddedFonts(): Promise<string> {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const faces = await Promise.all(rules.filter((rule) => rule instanceof CSSFontFaceRule).map(embeddedFont));
  // The sheet must be laid out in these fonts too, and the page may not have needed all of them yet.
  await Promise.all([...document.fonts].map((font) => font.load()));
  return faces.join("");
}

/** A deep copy with what `cloneNode` leaves out: the pixels of each canvas, and the choice in each menu. */
function fullCopy<Kind extends Element>(original: Kind): Kind {
  const copy = original.cloneNode(true) as Kind;
  const twins = [copy, ...copy.querySelectorAll("*")];
  [original, ...original.querySelectorAll("*")].forEach((element, index) => {
    const twin = twins[index];
    if (element instanceof HTMLCanvasElement) (twin as HTMLCanvasElement).getContext("2d")?.drawImage(element, 0, 0);
    if (element instanceof HTMLSelectElement) (twin as HTMLSelectElement).selectedIndex = element.selectedIndex;
  });
  return copy;
}

function resize(element: HTMLElement | SVGElement, width: number, height: number) {
  element.style.width = `${Math.ceil(width)}px`;
  element.style.height = `${Math.ceil(height)}px`;
}

/** Crops the copy of a drawing to the nodes in sight, and gives them their natural size, whatever the zoom. */
function cropToNodes(drawing: SVGSVGElement, copy: SVGSVGElement): [number, number] {
  const scene = drawing.querySelector<SVGGElement>(":scope > g");
  if (!scene?.querySelector(".node")) throw new Error("no node is in sight on the board");
  const sight = drawing.getBoundingClientRect();
  const drawn = scene.getBoundingClientRect();
  const zoom = scene.getCTM()?.a ?? 1;
  const margin = MARGIN * zoom;
  const left = Math.max(drawn.left, sight.left) - margin;
  const top = Math.max(drawn.top, sight.top) - margin;
  const width = Math.min(drawn.right, sight.right) + margin - left;
  const height = Math.min(drawn.bottom, sight.bottom) + margin - top;
  copy.setAttribute("viewBox", `${left - sight.left} ${top - sight.top} ${width} ${height}`);
  const scale = Math.min(1 / zoom, LONGEST_BOARD_SIDE / Math.max(width, height));
  return [width * scale, height * scale];
}

/** Copies of the board without its tools, and of its legend. An overview is a canvas, and keeps its size. */
function boardCopies(board: HTMLElement): HTMLElement[] {
  const drawing = board.querySelector("svg.canvas") as SVGSVGElement;
  const drawingCopy = fullCopy(drawing);
  const overview = [...board.querySelectorAll("canvas.overview, .pins-layer")].map(fullCopy);
  const sight = drawing.getBoundingClientRect();
  const [width, height] = overview.length > 0 ? [sight.width, sight.height] : cropToNodes(drawing, drawingCopy);
  const copy = board.cloneNode() as HTMLElement;
  copy.append(drawingCopy, ...overview);
  resize(drawingCopy, width, height);
  resize(copy, width, height);
  return [copy, ...[...board.querySelectorAll<HTMLElement>(".overview-key")].map(fullCopy)];
}

/** Draws a part of the page, and the foot under it. */
function drawn(part: HTMLElement, foot: HTMLElement): SVGElement {
  const isBoard = part.matches(".board");
  const copies = isBoard ? boardCopies(part) : [fullCopy(part)];
  const sheet = document.createElement("div");
  sheet.className = "picture-sheet";
  sheet.append(...copies, fullCopy(foot));
  document.body.append(sheet);
  try {
    const width = isBoard ? Math.max(copies[0]?.offsetWidth ?? 0, NARROWEST_SHEET) : part.offsetWidth;
    sheet.style.width = `${width}px`;
    const height = Math.floor(sheet.getBoundingClientRect().height);
    return svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" }, trace(sheet));
  } finally {
    sheet.remove();
  }
}

function svgFile(svg: SVGElement): Blob {
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\p{Noncharacter_Code_Point}]/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

async function pngFile(svg: SVGElement): Promise<Blob> {
  const image = new Image();
  image.src = await dataAddress(svgFile(svg));
  await image.decode();
  // It is at least twice the size, and a whole multiple of the screen's pixels, so that an overview's grid stays even.
  const sharp = devicePixelRatio * Math.ceil(2 / devicePixelRatio);
  const scale = Math.min(sharp, LONGEST_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Saves the part of the page that `selector` finds, with `foot` under it. An error's message is for the user. */
export async function savePicture(selector: string, foot: HTMLElement, title: string, format: "svg" | "png") {
  const fonts = await embeddedFonts();
  const part = document.querySelector<HTMLElement>(selector);
  if (!part) throw new Error("it is no longer on the page");
  const svg = drawn(part, foot);
  svg.prepend(svgElement("title", {}, [title]), svgElement("style", {}, [fonts]));
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(format === "svg" ? svgFile(svg) : await pngFile(svg));
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  anchor.download = `${words.slice(0, 10).join("-")}.${format}`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}
