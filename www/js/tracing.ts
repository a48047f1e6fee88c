// Redraws laid-out HTML as plain SVG shapes and text, which every program that reads SVG understands.
//
// It handles only what this page's views use: colours, linear gradients, borders, text, menus, canvases and inline SVG.
// Positions are those in the window, so what is traced must stand at the window's top left corner.

const TEXT_PROPERTIES = ["font-family", "font-size", "font-style", "font-weight", "letter-spacing", "word-spacing"];
const SHAPE_PROPERTIES = [
  "display", "dominant-baseline", "fill", "fill-opacity", "opacity", "paint-order", "stroke", "stroke-dasharray",
  "stroke-linecap", "stroke-linejoin", "stroke-opacity", "stroke-width", "text-anchor", "vector-effect", "visibility",
];
const TRANSPARENT = "rgba(0, 0, 0, 0)";
const DEGREES_OF_DIRECTION: Record<string, number> = { "to top": 0, "to right": 90, "to bottom": 180, "to left": 270 };

type Attributes = Record<string, string | number>;

/** Makes an element. Text among its children stays text, whatever markup it holds. */
export function svgElement(name: string, attributes: Attributes, children: (Node | string)[] = []): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    element.setAttribute(key, String(typeof value === "number" ? Number(value.toFixed(3)) : value));
  }
  for (const child of children) element.append(child);
  return element;
}

function boxAttributes({ x, y, width, height }: DOMRect): Attributes {
  return { x, y, width, height };
}

/** Returns some properties of a style as attributes. A reference to a pattern loses the page's address. */
function attributesOf(style: CSSStyleDeclaration, names: string[]): Attributes {
  const valueOf = (name: string) => style.getPropertyValue(name).replace(/url\(".*#(.+)"\)/, "url(#$1)");
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}

/** Copies an inline SVG, and writes the computed style of each of its elements into attributes. */
function inlineSvg(original: SVGSVGElement, box: DOMRect): Element {
  const copy = original.cloneNode(true) as Element;
  const originals = [original, ...original.querySelectorAll("*")];
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [index, element] of originals.entries()) {
    const style = getComputedStyle(element);
    const copied = copies[index] as Element;
    const attributes = attributesOf(style, SHAPE_PROPERTIES);
    if (element instanceof SVGTextContentElement) Object.assign(attributes, attributesOf(style, TEXT_PROPERTIES));
    if (element === original) {
      Object.assign(attributes, boxAttributes(box), { overflow: style.overflow, opacity: 1 });
    } else if (element instanceof SVGGraphicsElement && style.transform !== "none") {
      attributes.transform = style.transform;
    }
    for (const [name, value] of Object.entries(attributes)) copied.setAttribute(name, String(value));
    for (const name of ["class", "style", "tabindex", "role", "aria-pressed"]) copied.removeAttribute(name);
  }
  return copy;
}

/** Reads the colours of a gradient, each with its position as a share of the gradient's length. */
function colourStops(css: string, length: number): { colour: string; share: number }[] {
  const matches = [...css.matchAll(/((?:rgba?|color)\([^)]*\))(?: ([\d.]+)(%|px))?/g)];
  return matches.map(([, colour = "", position, unit], index) => {
    // Colours that have no position are spread evenly.
    if (position === undefined) return { colour, share: index / (matches.length - 1) };
    return { colour, share: Number(position) / (unit === "%" ? 100 : length) };
  });
}

/** Returns the SVG gradient that fills a box as a computed CSS `linear-gradient(…)` does. */
function gradient(css: string, box: DOMRect, id: string): SVGElement {
  const direction = /\((to \w+|-?[\d.]+deg),/.exec(css)?.[1] ?? "to bottom";
  const angle = ((DEGREES_OF_DIRECTION[direction] ?? parseFloat(direction)) * Math.PI) / 180;
  const across = Math.sin(angle);
  const down = -Math.cos(angle);
  const length = Math.abs(box.width * across) + Math.abs(box.height * down);
  const stops = colourStops(css, length);
  const repeats = css.startsWith("repeating");
  const period = repeats ? Math.max(...stops.map((stop) => stop.share)) : 1;
  const x1 = box.x + (box.width - across * length) / 2;
  const y1 = box.y + (box.height - down * length) / 2;
  const line = { x1, y1, x2: x1 + across * length * period, y2: y1 + down * length * period };
  return svgElement(
    "linearGradient",
    { id, ...line, gradientUnits: "userSpaceOnUse", spreadMethod: repeats ? "repeat" : "pad" },
    stops.map(({ colour, share }) => svgElement("stop", { offset: share / period, "stop-color": colour })),
  );
}

/** Draws a box with the style's corners, made smaller by `inset` on every side. */
function rectangle(style: CSSStyleDeclaration, box: DOMRect, inset: number, paint: Attributes): SVGElement {
  const cssRadius = style.borderTopLeftRadius;
  const radius = cssRadius.endsWith("%") ? (parseFloat(cssRadius) * box.width) / 100 : parseFloat(cssRadius);
  const width = Math.max(box.width - 2 * inset, 0);
  const height = Math.max(box.height - 2 * inset, 0);
  const rx = Math.min(radius, width / 2, height / 2);
  return svgElement("rect", { x: box.x + inset, y: box.y + inset, width, height, rx, ...paint });
}

function background(style: CSSStyleDeclaration, box: DOMRect): SVGElement[] {
  const shapes = [];
  if (style.backgroundColor !== TRANSPARENT) shapes.push(rectangle(style, box, 0, { fill: style.backgroundColor }));
  const layers = style.backgroundImage.match(/(repeating-)?linear-gradient\(([^()]|\([^()]*\))*\)/g) ?? [];
  // CSS lists the top layer first.
  for (const [index, css] of layers.reverse().entries()) {
    const id = ["gradient", box.x, box.y, box.width, box.height, index].join("_");
    shapes.push(gradient(css, box, id), rectangle(style, box, 0, { fill: `url(#${id})` }));
  }
  return shapes;
}

function borders(style: CSSStyleDeclaration, box: DOMRect): SVGElement[] {
  const { left, top, right, bottom } = box;
  const lines = {
    top: `M${left} ${top}H${right}`,
    right: `M${right} ${top}V${bottom}`,
    bottom: `M${left} ${bottom}H${right}`,
    left: `M${left} ${top}V${bottom}`,
  };
  const sides = Object.entries(lines).flatMap(([side, path]) => {
    const width = parseFloat(style.getPropertyValue(`border-${side}-width`));
    const stroke = style.getPropertyValue(`border-${side}-color`);
    const dashes = style.getPropertyValue(`border-${side}-style`) === "solid" ? "none" : "4 3";
    const paint = { fill: "none", stroke, "stroke-width": width, "stroke-dasharray": dashes };
    return width > 0 && stroke !== TRANSPARENT ? [{ path, width, paint }] : [];
  });
  // A border on all four sides is drawn as one rectangle, so that its corners can be round.
  const [first] = sides;
  if (first && sides.length === 4) return [rectangle(style, box, first.width / 2, first.paint)];
  return sides.map(({ path, paint }) => svgElement("path", { d: path, ...paint }));
}

/** Draws a line of text that starts at the left edge of `box`, and is centred in its height. */
function textLine(text: string, style: CSSStyleDeclaration, box: DOMRect): SVGElement {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(text);
  const baseline = box.y + (box.height + ascent - descent) / 2;
  const look = { fill: style.color, ...attributesOf(style, TEXT_PROPERTIES) };
  const line = svgElement("text", { x: box.x, y: baseline, ...look }, [text]);
  // SVG has no attribute for this, and the figures in a table's column must stay aligned.
  if (style.fontVariantNumeric !== "normal") line.style.fontVariantNumeric = style.fontVariantNumeric;
  return line;
}

/** Draws a text in the same lines that the browser has broken it into. */
function textLines(node: Text, style: CSSStyleDeclaration): SVGElement[] {
  const lines: { start: number; end: number; box: DOMRect }[] = [];
  const range = new Range();
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    const end = index + letter.length;
    range.setStart(node, index);
    range.setEnd(node, end);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    const continuesLine = line && box.y < line.box.y + line.box.height / 2;
    if (continuesLine) line.end = end;
    else if (box.height > 0) lines.push({ start: index, end, box });
  }
  return lines.map(({ start, end, box }) => textLine(node.data.slice(start, end), style, box));
}

function contents(element: Element, style: CSSStyleDeclaration, box: DOMRect): Element[] {
  if (element instanceof SVGSVGElement) return [inlineSvg(element, box)];
  if (element instanceof HTMLCanvasElement) {
    const look = { preserveAspectRatio: "none", "image-rendering": "pixelated" };
    return [svgElement("image", { ...boxAttributes(box), ...look, href: element.toDataURL() })];
  }
  if (element instanceof HTMLSelectElement) {
    const inside = new DOMRect(box.x + parseFloat(style.paddingLeft), box.y, box.width, box.height);
    return [textLine(element.selectedOptions[0]?.text ?? "", style, inside)];
  }
  return [...element.childNodes].flatMap((child) => {
    if (child instanceof Text) return textLines(child, style);
    return child instanceof Element ? trace(child) : [];
  });
}

/** Returns the shapes that draw an element and all that is in it. Later shapes cover earlier ones. */
export function trace(element: Element): Element[] {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  if (style.display === "contents") return contents(element, style, box);
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
  let inside = contents(element, style, box);
  if (style.overflow !== "visible" && inside.length > 0) {
    // An inner `svg` cuts off what lies outside it.
    const viewBox = `${box.x} ${box.y} ${box.width} ${box.height}`;
    inside = [svgElement("svg", { ...boxAttributes(box), viewBox }, inside)];
  }
  const shapes = [...background(style, box), ...borders(style, box), ...inside];
  return style.opacity === "1" ? shapes : [svgElement("g", { opacity: style.opacity }, shapes)];
}
