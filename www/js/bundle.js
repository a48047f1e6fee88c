// Bundles the styles, their fonts and what loads on demand: for Trunk or, run by hand, over the release in dist/.
import { readdirSync } from "node:fs";
import { build } from "esbuild";

const built = () => `dist/${readdirSync("dist").find((name) => name.startsWith("release-"))}`;

await build({
  entryPoints: { styles: "www/styles/index.css", editor: "www/js/editor.ts", picture: "www/js/picture.ts" },
  outdir: process.env.TRUNK_STAGING_DIR ?? built(),
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  logLevel: "warning",
});
