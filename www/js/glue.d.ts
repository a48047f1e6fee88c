/** What wasm-bindgen wrote for the page or for the worker, which www/site/finish.js puts in this name's place. */
declare module "#glue" {
  export function imports(): WebAssembly.Imports;
  /** Runs the program's `main`. */
  export function run(instance: WebAssembly.Instance, module: WebAssembly.Module): unknown;
}
