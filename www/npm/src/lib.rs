//! The npm package's way into the engine. `index.ts` wraps it in typed functions.

use wasm_bindgen::prelude::*;

/// Takes options as JSON, and returns the result or the problem as JSON.
#[wasm_bindgen]
pub fn call(command: &str, text: &str, options: &str) -> String {
    placeground::api::library::call(command, text, options)
}
