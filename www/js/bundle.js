// Bundles the styles, their fonts, and the scripts that load on demand.
//
// Trunk runs this during a build. If it is run by hand, it overwrites those files in the release in dist/.
import { readdirSync } from "node:fs";
import { build } from "esbuild";

function releaseInDist() {
  const folder = readdirSync("dist").find((name) => name.startsWith("release-"));
  return `dist/${folder}`;
}

await build({
  entryPoints: { styles: "www/styles/index.css", editor: "www/js/editor.ts", picture: "www/js/picture.ts" },
  outdir: process.env.TRUNK_STAGING_DIR ?? releaseInDist(),
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  logLevel: "warning",
});
