// Names a release's folder after a hash of its contents, and writes the service worker that caches it.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/**
 * Renames `release/` to `release-HASH/`, in the site and in its page.
 * @param {string} site
 */
export async function seal(site) {
  const page = readFileSync(`${site}/index.html`, "utf8");
  const entries = readdirSync(`${site}/release`, { recursive: true, encoding: "utf8" });
  const files = entries.filter((entry) => statSync(`${site}/release/${entry}`).isFile()).sort();
  const hash = createHash("sha256").update(page);
  for (const file of files) hash.update(file).update(readFileSync(`${site}/release/${file}`));
  const folder = `release-${hash.digest("hex").slice(0, 12)}`;
  renameSync(`${site}/release`, `${site}/${folder}`);
  writeFileSync(`${site}/index.html`, page.replaceAll('="release/', `="${folder}/`));
  await build({
    entryPoints: ["www/js/offline.ts"],
    outfile: `${site}/sw.js`,
    define: { RELEASE: JSON.stringify({ folder, files }) },
    bundle: true,
    minify: true,
  });
}
