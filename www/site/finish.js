// Turns what Trunk has staged into the site: index.html, sw.js, and one folder with all the rest.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { trimFonts } from "./fonts.js";
import { lighten } from "./lighten.js";
import { seal } from "./seal.js";

const site = /** @type {string} */ (process.env.TRUNK_STAGING_DIR);
const release = `${site}/release`;
const isRelease = process.env.TRUNK_PROFILE === "release";

/**
 * Makes one script of a program's start and its glue.
 * @type {(program: string, entry: string, script: string, format: "esm" | "iife") => Promise<void>}
 */
async function bundle(program, entry, script, format) {
  const glue = `${site}/${program}.js`;
  appendFileSync(glue, "\nexport { __wbg_get_imports as imports, __wbg_finalize_init as run };");
  await build({
    entryPoints: [entry],
    outfile: `${site}/${script}`,
    alias: { "#glue": glue },
    bundle: true,
    minify: isRelease,
    format,
    // Only the glue's own loader, which goes unused, asks a worker for it.
    logOverride: { "empty-import-meta": "silent" },
  });
  rmSync(glue);
  renameSync(`${site}/${program}_bg.wasm`, `${site}/${program}.wasm`);
}

await bundle("app", "www/js/start.ts", "start.js", "esm");
await bundle("worker", "www/js/worker.ts", "worker_loader.js", "iife");
rmSync(`${site}/snippets`, { recursive: true, force: true });
const files = readdirSync(site).filter((file) => file !== "index.html");
mkdirSync(release);
for (const file of files) renameSync(`${site}/${file}`, `${release}/${file}`);

const [still] = isRelease ? await Promise.all([lighten(release, ["app", "worker"]), trimFonts(release)]) : [""];
const page = readFileSync(`${site}/index.html`, "utf8").replace(/<link data-trunk[^>]*>/g, "").replace(/^\s*\n/gm, "");
writeFileSync(`${site}/index.html`, page.replace('<template id="still">', (tag) => tag + still));
await seal(site);
