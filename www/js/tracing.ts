// Redraws laid-out HTML as plain SVG shapes and text, which every program that reads SVG understands.
//
// It knows what this page's views use: colours, linear gradients, borders, text, menus, canvases and inline SVG.
// Positions are those in the window, so what is traced stands at the window's top left corner.

const TEXT_PROPERTIES = ["font-family", "font-size", "font-style", "font-weight", "letter-spacing", "word-spacing"];
const SHAPE_PROPERTIES = [
  "display", "dominant-baseline", "fill", "fill-opacity", "opacity", "paint-order", "stroke", "stroke-dasharray",
  "stroke-linecap", "stroke-linejoin", "stroke-opacity", "stroke-width", "text-anchor", "vector-effect", "visibility",
];
const TRANSPARENT = "rgba(0, 0, 0, 0)";
const DIRECTIONS: Record<string, number> = { "to top": 0, "to right": 90, "to bottom": 180, "to left": 270 };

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

function placeOf({ x, y, width, height }: DOMRect): Attributes {
  return { x, y, width, height };
}

/** Some properties of a style, as attributes. A reference to a pattern loses the page's address. */
function attributesOf(style: CSSStyleDeclaration, names: string[]): Attributes {
  const valueOf = (name: string) => style.getPropertyValue(name).replace(/url\(".*#(.+)"\)/, "url(#$1)");
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}

/** A copy of an inline SVG, with the look of each of its elements in attributes. */
function inlineSvg(original: SVGSVGElement, box: DOMRect): Element {
  const copy = original.cloneNode(true) as Element;
  const twins = [copy, ...copy.querySelectorAll("*")];
  [original, ...original.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    const twin = twins[index] as Element;
    const attributes = attributesOf(style, SHAPE_PROPERTIES);
    if (element instanceof SVGTextContentElement) Object.assign(attributes, attributesOf(style, TEXT_PROPERTIES));
    if (element === original) {
      Object.assign(attributes, placeOf(box), { overflow: style.overflow, opacity: 1 });
    } else if (element instanceof SVGGraphicsElement && style.transform !== "none") {
      attributes.transform = style.transform;
    }
    for (const [name, value] of Object.entries(attributes)) twin.setAttribute(name, String(value));
    for (const name of ["class", "style", "tabindex", "role", "aria-pressed"]) twin.removeAttribute(name);
  });
  return copy;
}

/** The SVG gradient that fills a box as a computed CSS `linear-gradient(…)` does. */
function gradient(css: string, box: DOMRect, id: string): SVGElement {
  const direction = /\((to \w+|-?[\d.]+deg),/.exec(css)?.[1] ?? "to bottom";
  const angle = ((DIRECTIONS[direction] ?? parseFloat(direction)) * Math.PI) / 180;
  const across = Math.sin(angle);
  const down = -Math.cos(angle);
  const length = Math.abs(box.width * across) + Math.abs(box.height * down);
  const written = [...css.matchAll(/((?:rgba?|color)\([^)]*\))(?: ([\d.]+)(%|px))?/g)];
  const stops = written.map(([, colour = "", at, unit], index) => {
    const share = at === undefined ? index / (written.length - 1) : Number(at) / (unit === "%" ? 100 : length);
    return { colour, share };
  });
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

/** A box with the style's corners, made smaller by `inset` on every side. */
function rectangle(style: CSSStyleDeclaration, box: DOMRect, inset: number, paint: Attributes): SVGElement {
  const written = style.borderTopLeftRadius;
  const radius = written.endsWith("%") ? (parseFloat(written) * box.width) / 100 : parseFloat(written);
  const width = Math.max(box.width - 2 * inset, 0);
  const height = Math.max(box.height - 2 * inset, 0);
  const rx = Math.min(radius, width / 2, height / 2);
  return svgElement("rect", { x: box.x + inset, y: box.y + inset, width, height, rx, ...paint });
}

function background(style: CSSStyleDeclaration, box: DOMRect): SVGElement[] {
  const colours = style.backgroundColor === TRANSPARENT ? [] : [style.backgroundColor];
  const shapes = colours.map((fill) => rectangle(style, box, 0, { fill }));
  const layers = style.backgroundImage.match(/(repeating-)?linear-gradient\(([^()]|\([^()]*\))*\)/g) ?? [];
  // CSS lists the top layer first.
  layers.reverse().forEach((css, index) => {
    const id = ["gradient", box.x, box.y, box.width, box.height, index].join("_");
    shapes.push(gradient(css, box, id), rectangle(style, box, 0, { fill: `url(#${id})` }));
  });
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
  const sides = Object.entries(lines).flatMap(([side, d]) => {
    const width = parseFloat(style.getPropertyValue(`border-${side}-width`));
    const stroke = style.getPropertyValue(`border-${side}-color`);
    const dashes = style.getPropertyValue(`border-${side}-style`) === "solid" ? "none" : "4 3";
    const paint = { fill: "none", stroke, "stroke-width": width, "stroke-dasharray": dashes };
    return width > 0 && stroke !== TRANSPARENT ? [{ d, width, paint }] : [];
  });
  const [first] = sides;
  if (first && sides.length === 4) return [rectangle(style, box, first.width / 2, first.paint)];
  return sides.map(({ d, paint }) => svgElement("path", { d, ...paint }));
}

/** A line of text whose letters fill the height of `box`, from its left edge. */
function textLine(text: string, style: CSSStyleDeclaration, box: DOMRect): SVGElement {
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText(text);
  const baseline = box.y + (box.height + ascent - descent) / 2;
  const look = { fill: style.color, ...attributesOf(style, TEXT_PROPERTIES) };
  const line = svgElement("text", { x: box.x, y: baseline, ...look }, [text]);
  // SVG has no attribute for this, and the figures in a table's column must stay aligned.
  if (style.fontVariantNumeric !== "normal") line.style.fontVariantNumeric = style.fontVariantNumeric;
  return line;
}

/** A text as the browser has broken it into lines. */
function textLines(node: Text, style: CSSStyleDeclaration): SVGElement[] {
  const lines: { start: number; end: number; box: DOMRect }[] = [];
  const range = new Range();
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    const end = index + letter.length;
    range.setStart(node, index);
    range.setEnd(node, end);
    const box = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && box.y < line.box.y + line.box.height / 2) line.end = end;
    else if (box.height > 0) lines.push({ start: index, end, box });
  }
  return lines.map(({ start, end, box }) => textLine(node.data.slice(start, end), style, box));
}

function contents(element: Element, style: CSSStyleDeclaration, box: DOMRect): Element[] {
  if (element instanceof SVGSVGElement) return [inlineSvg(element, box)];
  if (element instanceof HTMLCanvasElement) {
    const look = { preserveAspectRatio: "none", "image-rendering": "pixelated" };
    return [svgElement("image", { ...placeOf(box), ...look, href: element.toDataURL() })];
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

/** The shapes that draw an element and all that is in it, from the bottom up. */
export function trace(element: Element): Element[] {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  if (style.display === "contents") return contents(element, style, box);
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
  let inside = contents(element, style, box);
  if (style.overflow !== "visible" && inside.length > 0) {
    // An inner `svg` cuts off what lies outside it.
    inside = [svgElement("svg", { ...placeOf(box), viewBox: `${box.x} ${box.y} ${box.width} ${box.height}` }, inside)];
  }
  const shapes = [...background(style, box), ...borders(style, box), ...inside];
  return style.opacity === "1" ? shapes : [svgElement("g", { opacity: style.opacity }, shapes)];
}
