// Lets the page reach the other files of its release. It fetches some of them only when they are first used.
//
// These cannot be wasm-bindgen's inline snippets. The page and the worker number those differently, and Trunk writes
// both sets to one folder.

/** Returns the address of a file of the release that this page belongs to. */
export const beside = (name: string): string => new URL(name, import.meta.url).href;

/** Puts a code editor in an element: see editor.ts. */
export async function mount(...args: unknown[]): Promise<unknown> {
  const { Editor } = await import(beside("editor.js"));
  return new Editor(...args);
}

/** Saves the board as a picture: see picture.ts. */
export async function savePicture(...args: unknown[]): Promise<unknown> {
  const picture = await import(beside("picture.js"));
  return picture.savePicture(...args);
}
