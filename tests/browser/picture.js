// Looking inside a saved picture, with the browser's own readers of SVG, fonts and PNG.
import { readFileSync } from "node:fs";

/** The bytes of the file that a button saves. */
export async function saved(app, button) {
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.click(button)]);
  return readFileSync(await download.path());
}

/** Calls `read` with an argument in a blank page, which has none of the site's fonts or styles. */
async function inBlankPage(app, read, argument) {
  const page = await app.page.context().newPage();
  const found = await page.evaluate(read, argument);
  await page.close();
  return found;
}

/** The texts of an SVG, the names of its nodes, and the families of those of its fonts that can be decoded. */
export function readSvg(app, bytes) {
  return inBlankPage(app, async (text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    if (svg.querySelector("parsererror")) throw new Error("it is not well-formed");
    const rules = svg.querySelector("style").textContent.matchAll(/font-family: "(.+?)".+?base64,(.*?)"/g);
    const fonts = [...rules].map(async ([, family, data]) => {
      await new FontFace("saved", Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))).load();
      return family;
    });
    const nodes = [...svg.querySelectorAll("[aria-label^='Node ']")];
    return {
      fonts: await Promise.all(fonts),
      texts: [...svg.querySelectorAll("text")].map((it) => it.textContent),
      nodes: nodes.map((it) => /^Node ([^,]+)/.exec(it.getAttribute("aria-label"))[1]),
      elements: [...new Set([...svg.querySelectorAll("*")].map((it) => it.localName))],
    };
  }, String(bytes));
}

/** A picture's pixels as `0xRRGGBB`, row by row. An SVG is drawn at `scale` times its size. */
export async function readPixels(app, bytes, type, scale = 1) {
  const { width, base64 } = await inBlankPage(app, async ([address, scale]) => {
    const image = new Image();
    image.src = address;
    await image.decode();
    const pen = new OffscreenCanvas(image.width * scale, image.height * scale).getContext("2d");
    const { width, height } = pen.canvas;
    pen.drawImage(image, 0, 0, width, height);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([pen.getImageData(0, 0, width, height).data]));
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return { width, base64: reader.result.split(",")[1] };
  }, [`data:${type};base64,${bytes.toString("base64")}`, scale]);
  const data = Buffer.from(base64, "base64");
  return { width, colours: Uint32Array.from({ length: data.length / 4 }, (_, at) => data.readUIntBE(at * 4, 3)) };
}

/** How many separate patches of a colour there are, of at least so many pixels. */
export function countPatches({ width, colours }, colour, smallest) {
  const unvisited = colours.map((it) => it === colour);
  let patches = 0;
  for (let start = unvisited.indexOf(1); start >= 0; start = unvisited.indexOf(1, start)) {
    const patch = [start];
    unvisited[start] = 0;
    for (const at of patch) {
      const beside = [at - 1, at + 1, at - width, at + width].filter((it) => unvisited[it]);
      beside.forEach((it) => (unvisited[it] = 0));
      patch.push(...beside);
    }
    if (patch.length >= smallest) patches += 1;
  }
  return patches;
}
