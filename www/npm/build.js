// Builds target/package/placeground-VERSION.tgz: one module with the wasm inside it, so that it
// needs neither a file system nor a bundler's help.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** @type {(command: string, ...args: string[]) => string} */
const run = (command, ...args) =>
  execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 });

/** @type {{ target_directory: string, packages: Record<string, string>[] }} */
const cargo = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version=1"));
const { name, version, description, license } = cargo.packages.find((crate) => crate.name === "placeground") ?? {};
const glue = "target/package/glue";
const contents = "target/package/contents";
for (const folder of [glue, contents]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}

// With the page's crate named too, Cargo picks the features that it picks for the site, and reuses that build of the core.
const crates = ["--package=placeground-npm", "--package=placeground-www", "--lib"];
run("cargo", "build", "--locked", ...crates, "--profile=wasm", "--target=wasm32-unknown-unknown");
const wasm = `${cargo.target_directory}/wasm32-unknown-unknown/wasm/placeground_npm.wasm`;
run("wasm-bindgen", wasm, "--target=web", "--omit-default-module-path", "--no-typescript", "--out-name=engine", `--out-dir=${glue}`);
writeFileSync(
  `${glue}/start.js`,
  `import init from "./engine.js";
   import bytes from "./engine_bg.wasm";
   export { call } from "./engine.js";
   export const start = () => init({ module_or_path: bytes });`,
);
await build({
  entryPoints: ["www/npm/index.ts"],
  outfile: `${contents}/index.js`,
  alias: { "#engine": `./${glue}/start.js` },
  loader: { ".wasm": "binary" },
  bundle: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
});

const strict = ["--strict", "--target", "es2022", "--module", "nodenext", "--skipLibCheck"];
run("tsc", "www/npm/index.ts", "www/npm/engine.d.ts", ...strict, "--declaration", "--emitDeclarationOnly", "--outDir", contents);
for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(file, `${contents}/${file}`);
copyFileSync("www/npm/README.md", `${contents}/README.md`);
const manifest = {
  name,
  version,
  description,
  license,
  keywords: ["scheduler", "simulation", "kubernetes", "nomad"],
  engines: { node: ">=20" },
  type: "module",
  types: "index.d.ts",
  exports: { ".": { types: "./index.d.ts", default: "./index.js" } },
  sideEffects: false,
};
writeFileSync(`${contents}/package.json`, JSON.stringify(manifest, null, 2));
console.log(`target/package/${run("npm", "pack", "--silent", "--pack-destination=target/package", `./${contents}`).trim()}`);
