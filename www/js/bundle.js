// Bundles the styles, their fonts and the editor: into Trunk's staging folder or, run by hand, into dist/.
import { build } from "esbuild";

await build({
  entryPoints: { styles: "www/styles/index.css", editor: "www/js/editor.ts" },
  outdir: process.env.TRUNK_STAGING_DIR ?? "dist",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  logLevel: "warning",
});
