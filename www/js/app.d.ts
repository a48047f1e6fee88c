/** The page's wasm and its glue, which www/site/finish.js puts in this name's place. */
declare module "#app" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}
