/** Stands for the script that wasm-bindgen generates. www/site/finish.js links in the page's or the worker's. */
declare module "#glue" {
  /** Fetches the program, compiles it as it arrives, and runs its `main`. */
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}
