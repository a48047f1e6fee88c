// Makes a release's first visit light: what a rehearsal of one never calls is moved to a second file.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { functions, marking, split } from "./split.js";

/** What a real browser may call where the rehearsal did not, as its sizes, times, hashes and events differ. */
const ALWAYS = /^<?(dlmalloc|compiler_builtins|hashbrown|wasm_bindgen|yew::(dom_bundle|scheduler)|core(\[\w+\])?::(fmt|num))/;
/** The stub of so small a function saves nothing. */
const SMALL_BYTES = 60;

/** Names are kept until the split. Inlining a function into its one caller would tie rare code to common code. */
const WASM_OPT = ["-Oz", "-g", "--one-caller-inline-max-function-size=40", "--reorder-functions-by-name"];

const run = promisify(execFile);

/**
 * Shrinks and splits the wasm in a folder, and gives the still of the first screen.
 * @type {(folder: string, programs: string[]) => Promise<string>}
 */
export async function lighten(folder, programs) {
  const files = programs.map((name) => `${folder}/${name}.wasm`);
  await Promise.all(files.map((file) => run("wasm-opt", [...WASM_OPT, file, "-o", file])));
  const modules = programs.map((name) => ({ name, whole: readFileSync(`${folder}/${name}.wasm`) }));
  for (const { name, whole } of modules) writeFileSync(`${folder}/${name}.wasm`, marking(whole));
  const { still, called } = await rehearse(folder);
  for (const { name, whole } of modules) {
    const isWanted = functions(whole).map((it, index) => {
      return called[name]?.[index] !== "0" || it.size <= SMALL_BYTES || ALWAYS.test(it.name);
    });
    const { first, rest } = split(whole, isWanted);
    writeFileSync(`${folder}/${name}.wasm`, first);
    writeFileSync(`${folder}/${name}-rest.wasm`, rest);
  }
  return still;
}

/**
 * It takes a process of its own, whose globals become a browser's. If it fails, everything counts as called.
 * @type {(folder: string) => Promise<{ still: string, called: Record<string, string> }>}
 */
async function rehearse(folder) {
  try {
    return JSON.parse((await run(process.execPath, ["www/site/rehearsal.js", folder])).stdout);
  } catch (error) {
    console.warn(`The site works, but a first visit will fetch all of it, as the rehearsal failed. ${error}`);
    return { still: "", called: {} };
  }
}
