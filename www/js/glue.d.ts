/** What wasm-bindgen wrote for the page or for the worker, which www/site/finish.js puts in this name's place. */
declare module "#glue" {
  /** Fetches the program, compiles it as it arrives, and runs its `main`. */
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}
