// Turns what Trunk has staged into the site: index.html, sw.js, and one folder with all the rest.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { build, transform } from "esbuild";
import { trimFonts } from "./fonts.js";
import { seal } from "./seal.js";

const site = /** @type {string} */ (process.env.TRUNK_STAGING_DIR);
const isRelease = process.env.TRUNK_PROFILE === "release";

async function bundlePage() {
  await build({
    entryPoints: ["www/js/start.ts"],
    outdir: site,
    alias: { "#app": `${site}/app.js` },
    bundle: true,
    minify: isRelease,
    format: "esm",
  });
  for (const glue of ["app.js", "snippets"]) rmSync(`${site}/${glue}`, { recursive: true, force: true });
}

/**
 * One script with the worker's glue, which tells the page if the wasm cannot be had.
 * @param {string} name
 */
async function bundleWorker(name) {
  const start = `wasm_bindgen({ module_or_path: "${name}_bg.wasm" }).catch(reportError);`;
  const { code } = await transform(`${readFileSync(`${site}/${name}.js`, "utf8")}\n${start}`, { minify: isRelease });
  writeFileSync(`${site}/${name}_loader.js`, code);
  rmSync(`${site}/${name}.js`);
}

/** It takes a process of its own, whose globals become a browser's. */
async function drawStill() {
  try {
    return (await promisify(execFile)(process.execPath, ["www/site/still.js", `${site}/release`])).stdout;
  } catch (error) {
    console.warn(`The site works, but has no still of its first screen. ${error}`);
    return "";
  }
}

await Promise.all([bundlePage(), bundleWorker("worker")]);
const files = readdirSync(site).filter((file) => file !== "index.html");
mkdirSync(`${site}/release`);
for (const file of files) renameSync(`${site}/${file}`, `${site}/release/${file}`);
if (isRelease) await trimFonts(`${site}/release`);
const still = isRelease ? await drawStill() : "";
const page = readFileSync(`${site}/index.html`, "utf8").replace(/<link data-trunk.*?>/g, "").replace(/^\s*\n/gm, "");
writeFileSync(`${site}/index.html`, page.replace('<template id="still">', (tag) => tag + still));
await seal(site);
