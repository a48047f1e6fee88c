// Takes out of the fonts what the page never draws: ligatures, alternate glyphs, and the extreme weights.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
// @ts-expect-error: the package has no types.
import subsetFont from "subset-font";

/** Every character up to the end of Unicode's symbols is kept, which covers all that the fonts have. */
const CHARACTERS = Array.from({ length: 0x3000 }, (_, code) => String.fromCodePoint(code)).join("");
const OPTIONS = {
  targetFormat: "woff2",
  keepFeatures: ["ccmp", "kern", "mark", "tnum"],
  variationAxes: { wght: { min: 400, max: 700 } },
  // These records hold the copyright and the licence.
  preserveNameIds: [0, 13, 14],
};

/** @param {string} folder */
export async function trimFonts(folder) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".woff2"))) {
    const path = `${folder}/${file}`;
    const trimmed = await subsetFont(readFileSync(path), CHARACTERS, OPTIONS);
    writeFileSync(path, trimmed);
  }
}
